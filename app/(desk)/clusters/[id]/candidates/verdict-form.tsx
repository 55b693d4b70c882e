"use client";

import type { ReactNode } from "react";
import { sendForm } from "@/components/api/api-form";
import { callApi } from "@/components/api/call-api";
import { controlsFor } from "@/components/api/controls";
import { useAction } from "@/components/api/use-action";
import { Button } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/page";
import { useShortcuts } from "@/components/ui/shortcuts";
import { showToast } from "@/components/ui/toast";
import { VERDICT_NAMES, VERDICTS, type Verdict } from "@/lib/candidate/verdict";

const { Input } = controlsFor<"POST /clusters/{id}/candidates/{postingId}/verdicts">();

type Props = { ids: { id: number; postingId: number }; isJudged: boolean };

/** One click records the verdict with its minutes and note. Enter records nothing, since it could not say which. */
export function VerdictForm({ ids, isJudged }: Props): ReactNode {
  const { run, isPending, error } = useAction("inline");
  const undoing = useAction();
  const judge = (verdict: Verdict, form: HTMLFormElement): void =>
    run(async () => {
      const { verdictId } = await sendForm(form, "POST /clusters/{id}/candidates/{postingId}/verdicts", {
        ...ids,
        verdict,
      });
      form.reset();
      const undo = (): void => undoing.run(() => callApi("DELETE /candidate-verdicts/{id}", { id: verdictId }));
      showToast({ message: `Judged ${verdict}.`, undo });
    });
  return (
    <Form data-unjudged={isJudged ? undefined : ""} className="flex flex-col gap-2">
      <div className="flex gap-2">
        <Input name="minutes" aria-label="Minutes spent" placeholder="Minutes" autoComplete="off" className="w-20" />
        <Input
          name="note"
          aria-label="Why"
          placeholder="Why (agents read this)"
          autoComplete="off"
          maxLength={2000}
          className="grow"
        />
      </div>
      <div className="grid grid-cols-3 gap-2">
        {VERDICT_NAMES.map((verdict) => (
          <Button
            key={verdict}
            title={VERDICTS[verdict].meaning}
            disabled={isPending}
            onClick={({ currentTarget: { form } }) => form && judge(verdict, form)}
          >
            {VERDICTS[verdict].label}
          </Button>
        ))}
      </div>
      {error && <Notice tone="bad">{error}</Notice>}
    </Form>
  );
}

export function NextVerdictKey(): ReactNode {
  const run = (): void => document.querySelector<HTMLElement>("form[data-unjudged] input")?.focus();
  useShortcuts([{ keys: "v", label: "Judge the next candidate", run }]);
  return null;
}
