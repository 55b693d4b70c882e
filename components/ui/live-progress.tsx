"use client";

import { useRouter } from "next/navigation";
import { useEffect, useTransition } from "react";

const INTERVAL_MS = 2000;

/** Keeps the progress on the page up to date for as long as it is rendered. */
export function LiveProgress(): null {
  const router = useRouter();
  const [isRefreshing, startTransition] = useTransition();
  useEffect(() => {
    // On a busy server, each new refresh would replace the one before it, and none would ever be shown.
    if (isRefreshing) return;
    const timer = setInterval(() => document.hidden || startTransition(() => router.refresh()), INTERVAL_MS);
    return () => clearInterval(timer);
  }, [router, isRefreshing]);
  return null;
}
