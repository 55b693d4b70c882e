"use client";

import { useEffect, useState } from "react";
import { z } from "zod";
import { useSecondsSince } from "@/components/findings/stopwatch";

const timerShape = z.object({ banked: z.number().min(0), startedAt: z.number().nullable() });
type Timer = z.infer<typeof timerShape>;

const STOPPED: Timer = { banked: 0, startedAt: null };

export type ReviewTimer = { seconds: number; isRunning: boolean; toggle: () => void; clear: () => void };

function storedTimer(key: string): Timer {
  try {
    return timerShape.parse(JSON.parse(localStorage.getItem(key) ?? ""));
  } catch {
    return STOPPED;
  }
}

/** Kept in the browser, so that it runs on through reloads and while the review happens in another window. */
export function useReviewTimer(postingId: number): ReviewTimer {
  const key = `oopsdesk:review-timer:${postingId}`;
  const [timer, setTimer] = useState(STOPPED);
  const running = useSecondsSince(timer.startedAt);
  useEffect(() => {
    const follow = (): void => setTimer(storedTimer(key));
    follow();
    window.addEventListener("storage", follow);
    return () => window.removeEventListener("storage", follow);
  }, [key]);
  const keep = (next: Timer): void => {
    setTimer(next);
    if (next === STOPPED) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(next));
  };
  const { banked, startedAt } = timer;
  return {
    seconds: banked + running,
    isRunning: startedAt !== null,
    toggle: () =>
      keep(
        startedAt === null
          ? { banked, startedAt: Date.now() }
          : { banked: banked + Math.max(0, Date.now() - startedAt) / 1000, startedAt: null },
      ),
    clear: () => keep(STOPPED),
  };
}
