"use client";

import type { ReactNode } from "react";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { Button, type ButtonLook } from "@/components/ui/button";
import { showToast } from "@/components/ui/toast";
import type { VersionsDecided } from "@/lib/services/series/decide-versions";

/** Returns a function that records a join or a parting, and offers to undo it. */
export function useDecideVersions(): (path: string, body: object, done: string) => Promise<void> {
  const { run } = useAction();
  return async (path, body, done) => {
    const { versionDecisionId } = await callApi<VersionsDecided>("POST", path, body);
    const undo = (): void =>
      run(async () => {
        await callApi("POST", `/version-decisions/${versionDecisionId}/undo`);
        showToast({ message: "Undone." });
      });
    showToast({ message: done, undo });
  };
}

type Props = ButtonLook & { path: string; otherId?: number; done: string; children: ReactNode };

export function VersionButton({ path, otherId, done, variant, children }: Props): ReactNode {
  const { run, isPending } = useAction();
  const decide = useDecideVersions();
  return (
    <Button small variant={variant} disabled={isPending} onClick={() => run(() => decide(path, { otherId }, done))}>
      {children}
    </Button>
  );
}
