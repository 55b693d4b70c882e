"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { ApiForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { DialogButton } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";

const { Checkbox, Input, Textarea } = controlsFor<"POST /bugs">();

export function DescribeBug(): ReactNode {
  const router = useRouter();
  return (
    <DialogButton label="Describe a bug" title="Describe a bug">
      <ApiForm route="POST /bugs" submit="Add the bug" onDone={({ bugId }) => router.push(`/clusters/${bugId}`)}>
        <Field label="Title">
          <Input name="title" required maxLength={300} />
        </Field>
        <Field label="What goes wrong" hint="Name the functions, files, commits and tickets that you know of.">
          <Textarea name="text" required rows={10} />
        </Field>
        <Checkbox name="private" label="Private: only admins and I see it, until I add others" />
      </ApiForm>
    </DialogButton>
  );
}
