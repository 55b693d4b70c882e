"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { ActionForm, sendForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { Options } from "@/components/labelled-options";
import { Field, FileInput } from "@/components/ui/field";
import { showToast } from "@/components/ui/toast";
import { formatBytes, LIMITS } from "@/lib/input/limits";
import type { CandidateName } from "@/lib/services/series/list-series";
import { decodeText } from "@/lib/text/decode";

const { Input, Select, Textarea } = controlsFor<"POST /series">();

async function chosenFiles(form: HTMLFormElement): Promise<{ name: string; text: string }[]> {
  const files = [...(form.querySelector<HTMLInputElement>("[type=file]")?.files ?? [])];
  if (files.reduce((sum, { size }) => sum + size, 0) > LIMITS.jsonBodyBytes) {
    throw new Error(`The files are over the limit of ${formatBytes(LIMITS.jsonBodyBytes)}. Import them instead.`);
  }
  return Promise.all(
    files.map(async (file) => ({ name: file.name, text: decodeText(new Uint8Array(await file.arrayBuffer())) })),
  );
}

export function AttachCandidateForm({
  clusterId,
  earlier,
}: {
  clusterId: number;
  earlier: CandidateName[];
}): ReactNode {
  const router = useRouter();
  const attach = async (form: HTMLFormElement): Promise<void> => {
    const files = await chosenFiles(form);
    const { seriesId, postingId, added } = await sendForm(form, "POST /series", { files, clusterId });
    showToast({ message: added ? "Attached." : "This patch was here already, and is attached." });
    router.push(`/series/${seriesId}?posting=${postingId}`);
  };
  return (
    <ActionForm submit="Attach" onSubmit={attach}>
      <Field label="Diff" hint="The output of git diff, git show or git format-patch.">
        <Textarea name="text" rows={10} wrap="off" spellCheck={false} className="font-mono text-xs" />
      </Field>
      <Field label="Or patch files">
        <FileInput multiple />
      </Field>
      <div className="grid gap-3 sm:grid-cols-2">
        <Field label="Title" hint="For a diff that has none.">
          <Input name="title" maxLength={300} />
        </Field>
        {earlier.length > 0 && (
          <Field label="Next version of">
            <Select name="previousPostingId">
              <option value="">None: a new candidate</option>
              <Options of={earlier.map((one) => [one.latestPostingId, `v${one.version} ${one.title}`])} />
            </Select>
          </Field>
        )}
      </div>
      <fieldset className="grid grid-cols-2 gap-3 sm:grid-cols-4">
        <legend className="mb-2 text-muted text-xs">What it took to make. Leave out what you do not know.</legend>
        <Field label="Model">
          <Input name="model" maxLength={200} />
        </Field>
        <Field label="Input tokens">
          <Input name="inputTokens" inputMode="numeric" />
        </Field>
        <Field label="Output tokens">
          <Input name="outputTokens" inputMode="numeric" />
        </Field>
        <Field label="Minutes">
          <Input name="minutes" placeholder="90, 1.5h or 1h30" />
        </Field>
      </fieldset>
    </ActionForm>
  );
}
