"use client";

import { useEffect, useState } from "react";

/** Seconds since `startedAt`, renewed every second; 0 while there is no start. */
export function useSecondsSince(startedAt: number | null): number {
  const [now, setNow] = useState(0);
  useEffect(() => {
    if (startedAt === null) return;
    setNow(Date.now());
    const ticking = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(ticking);
  }, [startedAt]);
  return startedAt === null ? 0 : Math.max(0, now - startedAt) / 1000;
}

/** "0:04:09", which `parseMinutes` reads. */
export function formatClock(seconds: number): string {
  const twoDigits = (value: number): string => String(Math.floor(value % 60)).padStart(2, "0");
  return `${Math.floor(seconds / 3600)}:${twoDigits(seconds / 60)}:${twoDigits(seconds)}`;
}
