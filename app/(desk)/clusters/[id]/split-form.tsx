"use client";

import { type ReactNode, useState } from "react";
import { formValues } from "@/components/api/api-form";
import { callApi } from "@/components/api/call-api";
import { useAction, useAnnounce } from "@/components/api/use-action";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import type { DecisionResult } from "@/lib/services/decisions/record-decision";
import { countOf } from "@/lib/text/count";

/** Wraps a table whose rows have checkboxes, and offers to split off the checked ones. */
export function SplitForm({ path, noun, children }: { path: string; noun: string; children: ReactNode }): ReactNode {
  const { run, isPending } = useAction();
  const announce = useAnnounce();
  const [checked, setChecked] = useState(0);
  const submit = async (form: HTMLFormElement): Promise<void> => {
    const result = await callApi<DecisionResult>("POST", path, await formValues(form));
    announce(`Split off ${countOf(checked, noun)}, now in cluster #${result.clusterId}.`, result);
    form.reset();
    setChecked(0);
  };
  return (
    <Form
      onChange={(event) => setChecked(event.currentTarget.querySelectorAll(":checked").length)}
      onSubmit={(form) => run(() => submit(form))}
    >
      {children}
      {checked > 0 && (
        <div className="flex flex-wrap gap-2 border-t bg-raised px-3 py-2">
          <Input
            name="reason"
            aria-label="Reason"
            placeholder="Why they are a different bug (optional)"
            className="grow"
          />
          <Button type="submit" variant="primary" disabled={isPending}>
            Split off {countOf(checked, noun)}
          </Button>
        </div>
      )}
    </Form>
  );
}
