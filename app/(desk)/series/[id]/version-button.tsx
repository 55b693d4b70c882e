"use client";

import type { ReactNode } from "react";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { Button, type ButtonLook } from "@/components/ui/button";
import { showToast } from "@/components/ui/toast";
import type { Target } from "@/lib/api/routes";

type Decision = Target<"POST /series/{id}/join" | "POST /series/{id}/different" | "POST /postings/{id}/part">;

/** Returns a function that records a join or a parting, and offers to undo it. */
export function useDecideVersions(): (decision: Decision, done: string) => Promise<void> {
  const { run } = useAction();
  return async ({ route, input }, done) => {
    const { versionDecisionId } = await callApi(route, input);
    const undo = (): void =>
      run(async () => {
        await callApi("POST /version-decisions/{id}/undo", { id: versionDecisionId });
        showToast({ message: "Undone." });
      });
    showToast({ message: done, undo });
  };
}

type Props = ButtonLook & Decision & { done: string; children: ReactNode };

export function VersionButton({ done, variant, children, ...decision }: Props): ReactNode {
  const { run, isPending } = useAction();
  const decide = useDecideVersions();
  return (
    <Button small variant={variant} disabled={isPending} onClick={() => run(() => decide(decision, done))}>
      {children}
    </Button>
  );
}
