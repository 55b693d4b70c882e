"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useTransition } from "react";

const PAUSE_MS = 3000;

/** Reloads the page's data for as long as it is rendered, one request at a time. */
export function KeepFresh(): ReactNode {
  const router = useRouter();
  const [isPending, startTransition] = useTransition();
  useEffect(() => {
    if (isPending) return;
    const timer = setInterval(() => document.hidden || startTransition(() => router.refresh()), PAUSE_MS);
    return () => clearInterval(timer);
  }, [isPending, router]);
  return null;
}
