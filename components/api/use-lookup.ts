"use client";

import { useEffect, useState } from "react";
import { messageOf } from "@/lib/errors";

export type Lookup<Result> = { result?: Result; error?: string };

const TYPING_PAUSE_MS = 180;

/**
 * Looks `text` up once typing pauses. Undefined until the answer for this very text is there, so that Enter never
 * acts on an older one. `find` must not change between renders.
 */
export function useLookup<Result>(text: string, find: (text: string) => Promise<Result>): Lookup<Result> | undefined {
  const [answer, setAnswer] = useState<Lookup<Result> & { text: string }>();
  useEffect(() => {
    if (!text) return;
    let isCurrent = true;
    const timer = setTimeout(async () => {
      const lookup = await find(text).then(
        (result) => ({ result }),
        (error) => ({ error: messageOf(error) }),
      );
      if (isCurrent) setAnswer({ ...lookup, text });
    }, TYPING_PAUSE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [text, find]);
  return answer?.text === text ? answer : undefined;
}
