"use client";

import { Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { DupMailsButton } from "@/components/suggestions/dup-mails-button";
import { Button } from "@/components/ui/button";
import { KeyHint } from "@/components/ui/dialog";
import { Link } from "@/components/ui/link";
import { useShortcuts } from "@/components/ui/shortcuts";
import type { DupMail } from "@/lib/services/suggestions/dup-mails";
import type { Answer, TriageState } from "./use-triage";

function describe({ choice, ids: [kept, other], clusterId }: Answer): ReactNode {
  if (choice === "skip") return `Skipped #${other} and #${kept}.`;
  if (choice === "different") return `#${other} and #${kept} are different.`;
  return (
    <>
      Merged #{other} and #{kept}.{" "}
      <Link className="link" href={`/clusters/${clusterId ?? kept}`}>
        Open the cluster
      </Link>
    </>
  );
}

/** The mails for every merge so far. When a cluster has been merged again, only its latest mails hold. */
function mailsOf(answers: Answer[]): DupMail[] {
  return answers
    .filter(
      ({ clusterId }, at) =>
        !answers.slice(at + 1).some((later) => later.mails && clusterId && later.ids.includes(clusterId)),
    )
    .toReversed()
    .flatMap(({ mails }) => mails ?? []);
}

/** Always one line high, so that the pair below stays where the eye is. */
export function LastAnswer({ answers, isSaving, undo }: Pick<TriageState, "answers" | "isSaving" | "undo">): ReactNode {
  const last = answers.at(-1);
  useShortcuts(last ? [{ keys: "u", label: "Undo the last answer", run: undo }] : []);
  return (
    <div aria-busy={isSaving} className="flex min-h-7 flex-wrap items-center gap-2">
      <p role="status" className={last ? undefined : "text-muted"}>
        {last ? describe(last) : "Are these one bug? Nothing merges until you say so, and every answer can be undone."}
      </p>
      {last && (
        <Button small aria-keyshortcuts="u" onClick={undo}>
          <Undo2 /> Undo <KeyHint keys="u" />
        </Button>
      )}
      <DupMailsButton mails={mailsOf(answers)} shortcut="m" />
    </div>
  );
}
