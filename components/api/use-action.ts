"use client";

import { useRouter } from "next/navigation";
import { useState, useTransition } from "react";
import { showToast } from "@/components/ui/toast";
import type { ReplyOf } from "@/lib/api/routes";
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

export function useUndo(): (decisionId: number, options: { wholeBatch: boolean }) => void {
  const router = useRouter();
  const { run } = useAction();
  return (decisionId, options) =>
    run(async () => {
      const { clusterId } = await callApi("POST /decisions/{id}/undo", { id: decisionId, ...options });
      // A merged cluster may have had the other one's address.
      if (/^\/clusters\/\d/.test(window.location.pathname)) router.replace(`/clusters/${clusterId}`, { scroll: false });
      showToast({ message: "Undone." });
    });
}

/** Returns a function that announces a reply, and offers Undo when it names a decision. */
export function useAnnounce(): (message: string, reply: unknown) => void {
  const undo = useUndo();
  return (message, reply) => {
    const decisionId = (reply as Partial<ReplyOf<"POST /decisions/{id}/undo">>).decisionId;
    showToast({ message, undo: decisionId ? () => undo(decisionId, { wholeBatch: true }) : undefined });
  };
}
