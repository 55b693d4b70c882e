"use client";

import { useEffect, useRef, useState } from "react";
import type { InputOf, ReplyOf, Route } from "@/lib/api/routes";
import { messageOf } from "@/lib/errors";
import { callApi } from "./call-api";

/**
 * `result` and `error` answer this very question, so that Enter never acts on an older one. Both are missing while it
 * is on its way. `latest` is the last result that came, for a list that should not blink at each key.
 */
type Lookup<Result> = { result?: Result; error?: string; latest?: Result };

const TYPING_PAUSE_MS = 180;

/** Looks `text` up: at once when it is there from the start, else when typing pauses. `find` must not change between renders. */
export function useLookup<Result>(text: string, find: (text: string) => Promise<Result>): Lookup<Result> {
  const [answer, setAnswer] = useState<Lookup<Result> & { text?: string }>({});
  const first = useRef(text);
  useEffect(() => {
    if (!text) return;
    let isCurrent = true;
    const ask = (): Promise<unknown> =>
      find(text).then(
        (result) => isCurrent && setAnswer({ text, result }),
        (error) => isCurrent && setAnswer({ text, error: messageOf(error) }),
      );
    const timer = setTimeout(ask, text === first.current ? 0 : TYPING_PAUSE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [text, find]);
  return { ...(answer.text === text && answer), latest: answer.result };
}

function repeatCall<R extends Route>(call: string): Promise<ReplyOf<R>> {
  const { route, input } = JSON.parse(call);
  return callApi<R>(route, input);
}

/** A route's reply, asked for again whenever the input changes. Nothing is asked while that is null. */
export function useReply<R extends Route>(route: R, input: InputOf<R> | null): Lookup<ReplyOf<R>> {
  return useLookup(input ? JSON.stringify({ route, input }) : "", repeatCall<R>);
}
