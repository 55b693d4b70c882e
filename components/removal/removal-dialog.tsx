"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { useReply } from "@/components/api/use-lookup";
import { Button } from "@/components/ui/button";
import { DialogButton, useCloseDialog } from "@/components/ui/dialog";
import { Checkbox, Field, Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/page";
import { showToast } from "@/components/ui/toast";
import type { Target } from "@/lib/api/routes";
import { countOf } from "@/lib/text/count";
import { isEmpty, RemovalList, WorkList } from "./removal-list";

function Waiting({ error }: { error: string | undefined }): ReactNode {
  return <Notice tone={error ? "bad" : "neutral"}>{error ?? "Finding what goes with it…"}</Notice>;
}

function Confirm({
  label,
  disabled,
  remove,
}: {
  label: string;
  disabled?: boolean;
  remove: () => Promise<string>;
}): ReactNode {
  const { run, isPending, error } = useAction("inline");
  const close = useCloseDialog();
  const onClick = (): void =>
    run(async () => {
      showToast({ message: await remove() });
      close();
    });
  return (
    <>
      <p className="text-muted text-xs">This cannot be undone. Backups made before now still hold it.</p>
      {error && <Notice tone="bad">{error}</Notice>}
      <Button variant="danger" className="self-start" disabled={disabled || isPending} onClick={onClick}>
        {label}
      </Button>
    </>
  );
}

/** `listHref` is where to go when the page's own bug or posting goes. */
type DeletionProps = Target<"DELETE /bugs/{id}" | "DELETE /reports/{id}" | "DELETE /mail/{messageId}"> & {
  listHref?: string;
};

function DeletionPreview({ route, input, listHref }: DeletionProps): ReactNode {
  const router = useRouter();
  const [withReplies, setWithReplies] = useState(false);
  const [withOthersWork, setWithOthersWork] = useState(false);
  const found = useReply(route, { ...input, withReplies, preview: true });
  if (!found.result) return <Waiting error={found.error} />;
  const { work, replies, bugs, postings } = found.result;
  const takesOthersWork = work.some(({ isOwn }) => !isOwn);
  const remove = async (): Promise<string> => {
    await callApi(route, { ...input, withReplies, withOthersWork });
    if (listHref && bugs.count + postings.count > 0) router.replace(listHref);
    return "Deleted. No source will bring it back.";
  };
  return (
    <>
      <RemovalList removal={found.result} />
      {(withReplies || replies > 0) && (
        <Checkbox
          label={
            withReplies
              ? "Delete the replies too"
              : `Delete ${countOf(replies, "reply", "replies")} too, which may quote it`
          }
          checked={withReplies}
          onChange={({ target }) => setWithReplies(target.checked)}
        />
      )}
      {takesOthersWork && (
        <Checkbox
          label="Delete other people's work too"
          checked={withOthersWork}
          onChange={({ target }) => setWithOthersWork(target.checked)}
        />
      )}
      <Confirm label="Delete all this" disabled={takesOthersWork && !withOthersWork} remove={remove} />
    </>
  );
}

/** For admins. */
export function DeleteButton({ noun, ...deletion }: DeletionProps & { noun: string }): ReactNode {
  return (
    <DialogButton small variant="quiet" label={`Delete ${noun}`} title={`Delete this ${noun}`}>
      <DeletionPreview {...deletion} />
    </DialogButton>
  );
}

export function DeleteMailById(): ReactNode {
  const [messageId, setMessageId] = useState("");
  return (
    <DialogButton label="Delete a mail" title="Delete a mail">
      <Field label="Message-ID">
        <Input value={messageId} onChange={({ target }) => setMessageId(target.value.trim())} />
      </Field>
      {messageId && <DeletionPreview key={messageId} route="DELETE /mail/{messageId}" input={{ messageId }} />}
    </DialogButton>
  );
}

type UndoProps = { importId: number; isAdmin: boolean };

function UndoPreview({ importId, isAdmin }: UndoProps): ReactNode {
  const [withOthersWork, setWithOthersWork] = useState(false);
  const found = useReply("POST /imports/{id}/undo", { id: importId, withOthersWork, preview: true });
  if (!found.result) return <Waiting error={found.error} />;
  const { kept } = found.result;
  const remove = (): Promise<string> =>
    callApi("POST /imports/{id}/undo", { id: importId, withOthersWork }).then(() => "The import is undone.");
  return (
    <>
      <p>
        The crashes and mail that no other import has brought are deleted
        {isEmpty(found.result) ? ", and there are none" : ""}. Sheets, AI reviews and MAINTAINERS stay.
      </p>
      <RemovalList removal={found.result} />
      {kept.length > 0 && (
        <Notice tone="warn">
          What others have worked on stays, with their work:
          <WorkList work={kept} />
        </Notice>
      )}
      {isAdmin && (withOthersWork || kept.length > 0) && (
        <Checkbox
          label="Delete that too"
          checked={withOthersWork}
          onChange={({ target }) => setWithOthersWork(target.checked)}
        />
      )}
      <Confirm label="Undo the import" remove={remove} />
    </>
  );
}

export function UndoImportButton(props: UndoProps): ReactNode {
  return (
    <DialogButton small variant="quiet" label="Undo" title="Undo this import">
      <UndoPreview {...props} />
    </DialogButton>
  );
}
