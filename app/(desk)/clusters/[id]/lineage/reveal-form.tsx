import type { ReactNode } from "react";
import { ApiButton, ApiForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { Options } from "@/components/labelled-options";
import { DialogButton } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { REVEAL_FACTORS } from "@/lib/lineage/reveal";
import type { Lineage } from "@/lib/services/lineage/cluster-lineage";
import { formatDay } from "@/lib/text/dates";

const { Input, Select } = controlsFor<"PUT /clusters/{id}/reveal">();

export function RevealForm({ clusterId, reveal }: { clusterId: number; reveal: Lineage["reveal"] }): ReactNode {
  return (
    <>
      <DialogButton small label="Revealing date" title="When could the fuzzer first trigger it?">
        <p className="text-muted">
          Finding this out takes re-fuzzing old kernels, as SyzRetrospector does, so Oopsdesk never guesses it.
        </p>
        <ApiForm route="PUT /clusters/{id}/reveal" input={{ id: clusterId }} submit="Save" done="Revealing date saved.">
          <div className="grid gap-3 sm:grid-cols-2">
            <Field label="Revealed on">
              <Input
                name="revealedAt"
                type="date"
                required
                defaultValue={reveal ? formatDay(reveal.revealedAt) : undefined}
              />
            </Field>
            <Field label="Factor">
              <Select name="factor" defaultValue={reveal?.factor}>
                <Options of={REVEAL_FACTORS} />
              </Select>
            </Field>
            <Field label="Introduced on (optional)" hint="By default, the cause commit's date.">
              <Input
                name="introducedAt"
                type="date"
                defaultValue={reveal?.introducedAt ? formatDay(reveal.introducedAt) : undefined}
              />
            </Field>
            <Field label="Note (optional)">
              <Input name="note" defaultValue={reveal?.note ?? undefined} />
            </Field>
          </div>
        </ApiForm>
      </DialogButton>
      {reveal && (
        <ApiButton
          small
          variant="quiet"
          route="DELETE /clusters/{id}/reveal"
          input={{ id: clusterId }}
          confirm="Remove the revealing date?"
        >
          Remove it
        </ApiButton>
      )}
    </>
  );
}
