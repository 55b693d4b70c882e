"use client";

import type { ReactNode } from "react";
import { ApiForm } from "@/components/api/api-form";
import { callApi } from "@/components/api/call-api";
import { controlsFor } from "@/components/api/controls";
import { useAction } from "@/components/api/use-action";
import { Options } from "@/components/labelled-options";
import { Field } from "@/components/ui/field";
import { showToast } from "@/components/ui/toast";
import type { ReplyOf } from "@/lib/api/routes";
import { FATES } from "@/lib/fates/fate";
import { countOf } from "@/lib/text/count";

const { Input, Select } = controlsFor<"POST /fate-decisions">();

/** For a dialog. `ids` are the series. */
export function OverruleForm({ ids, onDone }: { ids: number[]; onDone?: () => void }): ReactNode {
  const { run } = useAction();
  const announce = ({ fateDecisionId, count }: ReplyOf<"POST /fate-decisions">): void => {
    const undo = (id: number): void =>
      run(async () => {
        await callApi("POST /fate-decisions/{id}/undo", { id });
        showToast({ message: "Undone." });
      });
    showToast(
      fateDecisionId
        ? { message: `Set the fate of ${countOf(count, "series", "series")}.`, undo: () => undo(fateDecisionId) }
        : { message: "That was set already." },
    );
    onDone?.();
  };
  return (
    <ApiForm route="POST /fate-decisions" input={{ ids }} submit="Set the fate" onDone={announce}>
      <Field label="Fate" hint="It outranks the mail and the trees until it is undone, or another version is posted.">
        <Select name="fate">
          <Options of={FATES} />
        </Select>
      </Field>
      <Field label="Why (optional)">
        <Input name="note" maxLength={500} />
      </Field>
    </ApiForm>
  );
}
