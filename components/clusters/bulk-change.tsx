"use client";

import { type ReactNode, useRef, useState } from "react";
import { formValues } from "@/components/api/api-form";
import { callApi } from "@/components/api/call-api";
import { useAction, useAnnounce } from "@/components/api/use-action";
import { Options } from "@/components/labelled-options";
import { Button } from "@/components/ui/button";
import { useCloseDialog } from "@/components/ui/dialog";
import { Field, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/page";
import type { InputOf, ReplyOf } from "@/lib/api/routes";
import type { ClusterRow } from "@/lib/services/clusters/list-clusters";
import { countOf } from "@/lib/text/count";
import { ReasonField, StatusFields, SubsystemFields } from "./change-fields";

export type BulkAction = InputOf<"POST /clusters/changes">["action"];

type Changed = ReplyOf<"POST /clusters/changes">;

function MergeFields({ clusters }: { clusters: ClusterRow[] }): ReactNode {
  return (
    <>
      <Field label="Keep the title of">
        <Select name="keep">
          <Options of={clusters.map(({ id, title }) => [id, `#${id} ${title}`])} />
        </Select>
      </Field>
      <ReasonField />
    </>
  );
}

function Preview({ changes }: Pick<Changed, "changes">): ReactNode {
  return (
    <ul aria-label="What will change" className="divide-y rounded-md border">
      {changes.map(({ id, title, from, to }) => (
        <li key={id} className="px-3 py-1.5">
          <p className="truncate">{title}</p>
          <p className="text-muted text-xs">
            #{id}: {from} → <span className="font-medium text-ink">{to}</span>
          </p>
        </li>
      ))}
    </ul>
  );
}

/** The first Enter previews the change; the second applies it. */
export function BulkChange({
  action,
  clusters,
  onDone,
}: {
  action: BulkAction;
  clusters: ClusterRow[];
  onDone: () => void;
}): ReactNode {
  const { run, isPending, error } = useAction("inline");
  const announce = useAnnounce();
  const close = useCloseDialog();
  const [preview, setPreview] = useState<Changed>();

  // Each Enter waits for the one before, so that a quick second one applies the change and a third does nothing.
  const turns = useRef({ last: Promise.resolve(), next: "preview" });

  const submit = async (form: HTMLFormElement): Promise<void> => {
    const { next } = turns.current;
    if (next === "nothing") return;
    const { keep, ...values } = await formValues(form);
    const ids = [...(keep ? [Number(keep)] : []), ...clusters.map(({ id }) => id)];
    const result = await callApi("POST /clusters/changes", { ...values, action, ids, preview: next === "preview" });
    turns.current.next = next === "preview" ? "apply" : "nothing";
    if (next === "preview") return setPreview(result);
    announce(`${action === "merge" ? "Merged" : "Changed"} ${countOf(clusters.length, "cluster")}.`, result);
    close();
    onDone();
  };
  const takeTurn = (form: HTMLFormElement): Promise<void> => {
    turns.current.last = turns.current.last.catch(() => {}).then(() => submit(form));
    return turns.current.last;
  };
  const startOver = (): void => {
    turns.current.next = "preview";
    setPreview(undefined);
  };

  return (
    <Form className="flex flex-col gap-3" onChange={startOver} onSubmit={(form) => run(() => takeTurn(form))}>
      {action === "status" && <StatusFields initial="closed" />}
      {action === "subsystems" && <SubsystemFields />}
      {action === "merge" && <MergeFields clusters={clusters} />}
      {preview && <Preview changes={preview.changes} />}
      {error && <Notice tone="bad">{error}</Notice>}
      <Button type="submit" variant="primary" aria-disabled={isPending} className="self-start aria-disabled:opacity-50">
        {preview ? `Apply to ${countOf(preview.changes.length, "cluster")}` : "Preview"}
      </Button>
    </Form>
  );
}
