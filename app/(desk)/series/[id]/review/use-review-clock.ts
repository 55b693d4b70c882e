"use client";

import { useEffect, useState } from "react";

/** Reading a screen of code takes this long without a key or a scroll. */
const IDLE_AFTER_MS = 2 * 60_000;
const SIGNS_OF_USE = ["keydown", "pointermove", "pointerdown", "scroll"];

export type ReviewClock = { seconds: number; isPaused: boolean; toggle: () => void; clear: () => void };

/** Counts the seconds in which this page is in front and in use. They are kept in the browser, and outlast reloads. */
export function useReviewClock(name: string): ReviewClock {
  const key = `oopsdesk:review-clock:${name}`;
  const [seconds, setSeconds] = useState(0);
  const [isPaused, setPaused] = useState(false);
  useEffect(() => {
    const kept = (): number => Number(localStorage.getItem(key)) || 0;
    setSeconds(kept());
    if (isPaused) return;
    let usedAt = Date.now();
    const listening = new AbortController();
    for (const name of SIGNS_OF_USE)
      window.addEventListener(
        name,
        () => {
          usedAt = Date.now();
        },
        { signal: listening.signal, passive: true },
      );
    const ticking = setInterval(() => {
      if (!document.hasFocus() || Date.now() - usedAt > IDLE_AFTER_MS) return;
      localStorage.setItem(key, String(kept() + 1));
      setSeconds(kept());
    }, 1000);
    return () => {
      listening.abort();
      clearInterval(ticking);
    };
  }, [key, isPaused]);
  const clear = (): void => {
    localStorage.removeItem(key);
    setSeconds(0);
    setPaused(true);
  };
  return { seconds, isPaused, toggle: () => setPaused(!isPaused), clear };
}
