"use client";

import { type ReactNode, useState } from "react";
import { sendForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { useAction, useAnnounce } from "@/components/api/use-action";
import { Button } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import { countOf } from "@/lib/text/count";

const { Input } = controlsFor<"POST /clusters/{id}/split">();

const ROUTES = { bug: "POST /clusters/{id}/split", report: "POST /bugs/{id}/split" } as const;

/** `id` is the cluster that holds the bugs, or the bug that holds the reports. */
type Props = { noun: keyof typeof ROUTES; id: number; children: ReactNode };

/** Wraps a table whose rows have checkboxes, and offers to split off the checked ones. */
export function SplitForm({ noun, id, children }: Props): ReactNode {
  const { run, isPending } = useAction();
  const announce = useAnnounce();
  const [checked, setChecked] = useState(0);
  const submit = async (form: HTMLFormElement): Promise<void> => {
    const result = await sendForm(form, ROUTES[noun], { id });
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
