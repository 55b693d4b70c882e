import type { ReactNode } from "react";
import { ApiForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { DialogButton } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";

const { Input } = controlsFor<"POST /bugs/{id}/reproducers">();

export function AddReproducer({ bugId }: { bugId: number }): ReactNode {
  return (
    <DialogButton small variant="quiet" label="Add a reproducer" title="Add a reproducer">
      <ApiForm route="POST /bugs/{id}/reproducers" input={{ id: bugId }} submit="Add" done="Reproducer added.">
        <Field label="C program">
          <Input name="text" type="file" required />
        </Field>
        <Field label="Kernel config" hint="A full x86-64 config, or a fragment to put on top of tinyconfig.">
          <Input name="configText" type="file" required />
        </Field>
        <Field label="Commit that has the bug" hint="Left empty, it is the report's commit or the tree's head.">
          <Input name="kernelCommit" />
        </Field>
      </ApiForm>
    </DialogButton>
  );
}
