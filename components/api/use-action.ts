"use client";

import { useRouter } from "next/navigation";
import { useState, useTransition } from "react";
import { showToast } from "@/components/ui/toast";
import { messageOf } from "@/lib/errors";
import { callApi } from "./call-api";

export type Action = {
  /** Runs the work, then shows the page's fresh data. A failure becomes `error`, or a toast. */
  run: (work: () => Promise<unknown>) => void;
  /** True until the fresh data is on the screen. */
  isPending: boolean;
  error: string | undefined;
};

export function useAction(errors: "toast" | "inline" = "toast"): Action {
  const router = useRouter();
  const [isPending, startTransition] = useTransition();
  const [error, setError] = useState<string>();
  const run: Action["run"] = (work) => {
    setError(undefined);
    startTransition(async () => {
      try {
        await work();
      } catch (cause) {
        if (errors === "inline") return setError(messageOf(cause));
        showToast({ message: messageOf(cause), isError: true });
      }
      startTransition(() => router.refresh());
    });
  };
  return { run, isPending, error };
}

/** Returns a function that announces an API result, and offers Undo when that result is a decision. */
export function useAnnounce(): (message: string, result?: unknown) => void {
  const { run } = useAction();
  return (message, result) => {
    const decisionId = (result as { decisionId?: number } | undefined)?.decisionId;
    const undo = (): void =>
      run(async () => {
        await callApi("POST", `/decisions/${decisionId}/undo`, { wholeBatch: true });
        showToast({ message: "Undone." });
      });
    showToast({ message, undo: decisionId ? undo : undefined });
  };
}
