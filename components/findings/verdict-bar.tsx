"use client";

import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import { ApiButton, ApiForm } from "@/components/api/api-form";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { CommandButtons, DialogButton } from "@/components/ui/dialog";
import { Input } from "@/components/ui/field";
import { useShortcuts } from "@/components/ui/shortcuts";
import { showToast } from "@/components/ui/toast";
import { VERDICTS } from "@/lib/cost/finding";
import type { Actor } from "@/lib/services/actor";
import type { ListedFinding } from "@/lib/services/findings/list-findings";
import { mayWithdraw } from "@/lib/services/own-records";
import { FindingFields } from "./finding-fields";
import { SameAsDialog } from "./same-as-dialog";
import { formatClock, useSecondsSince } from "./stopwatch";

const CHOICES = [
  { verdict: "confirmed", keys: "c", label: "Confirmed" },
  { verdict: "false", keys: "x", label: "False" },
  { verdict: "pre_existing", keys: "p", label: "Pre-existing" },
  { verdict: "same_as_human", keys: "s", label: "Same as human" },
] as const;

type Choice = (typeof CHOICES)[number]["verdict"];

/** A finding left open for longer was probably forgotten, so its time is unknown unless typed. */
const MAX_TIMED_SECONDS = 30 * 60;

type Props = { finding: ListedFinding; actor: Actor; onJudged: () => void };

/** Mounted when a finding opens, which starts the clock for checking it. */
export function VerdictBar({ finding, actor, onJudged }: Props): ReactNode {
  const [openedAt] = useState(Date.now);
  const seconds = useSecondsSince(openedAt);
  const minutes = useRef<HTMLInputElement>(null);
  const note = useRef<HTMLInputElement>(null);
  const [isMatching, setMatching] = useState(false);
  const { run, isPending } = useAction();

  const judge = (verdict: Choice, sameAsId?: number): void =>
    run(async () => {
      const typed = minutes.current?.value.trim();
      const elapsed = (Date.now() - openedAt) / 1000;
      const time = typed ? { minutes: typed } : elapsed <= MAX_TIMED_SECONDS && { minutes: elapsed / 60, timed: true };
      const { verdictId } = await callApi("POST /findings/{id}/verdicts", {
        id: finding.id,
        verdict,
        sameAsId,
        note: note.current?.value,
        ...time,
      });
      const undo = (): void => run(() => callApi("DELETE /finding-verdicts/{id}", { id: verdictId }));
      showToast({ message: `Marked: ${VERDICTS[verdict].toLowerCase()}.`, undo });
      onJudged();
    });
  const choose = (verdict: Choice): void => {
    if (isPending) return;
    if (verdict === "same_as_human") setMatching(true);
    else judge(verdict);
  };
  const commands = CHOICES.filter(({ verdict }) => finding.byAi || verdict !== "same_as_human").map((choice) => ({
    ...choice,
    run: () => choose(choice.verdict),
  }));
  useShortcuts([
    ...commands.map((command) => ({ ...command, label: `Finding: ${command.label}` })),
    { keys: "m", label: "Type the minutes spent checking", run: () => minutes.current?.focus() },
  ]);

  return (
    <div className="mt-1 flex flex-col gap-2">
      <div className="flex flex-wrap gap-2">
        <Input
          ref={minutes}
          aria-label="Time spent checking"
          placeholder={
            seconds <= MAX_TIMED_SECONDS ? `${formatClock(seconds)}, or type minutes` : "Minutes spent checking"
          }
          className="w-48 tabular-nums"
          onKeyDown={leaveOnEnter}
        />
        <Input
          ref={note}
          aria-label="Why"
          placeholder="Why (optional)"
          maxLength={2000}
          className="grow"
          onKeyDown={leaveOnEnter}
        />
      </div>
      <div className="flex flex-wrap gap-2">
        <CommandButtons small disabled={isPending} commands={commands} />
        <span className="grow" />
        <Corrections finding={finding} actor={actor} />
      </div>
      {isMatching && (
        <SameAsDialog
          finding={finding}
          onPick={(id) => judge("same_as_human", id)}
          onClose={() => setMatching(false)}
        />
      )}
    </div>
  );
}

function Corrections({ finding, actor }: Omit<Props, "onJudged">): ReactNode {
  return (
    <>
      {finding.judged && mayWithdraw(actor, finding.judged) && (
        <ApiButton
          small
          variant="quiet"
          route="DELETE /finding-verdicts/{id}"
          input={{ id: finding.judged.id }}
          done="Verdict withdrawn."
        >
          Withdraw verdict
        </ApiButton>
      )}
      <DialogButton small variant="quiet" label="Edit" title="Edit the finding" shortcut="e">
        <ApiForm route="PATCH /findings/{id}" input={{ id: finding.id, file: null, line: null }} submit="Save">
          <FindingFields finding={finding} />
        </ApiForm>
      </DialogButton>
      {!finding.imported && (
        <ApiButton
          small
          variant="quiet"
          route="DELETE /findings/{id}"
          input={{ id: finding.id }}
          confirm="Remove this finding?"
          done="Finding removed."
        >
          Remove
        </ApiButton>
      )}
    </>
  );
}

/** Keys rest while a field has the focus, so Enter hands it back. */
function leaveOnEnter(event: KeyboardEvent<HTMLInputElement>): void {
  if (event.key === "Enter" || event.key === "Escape") event.currentTarget.blur();
}
