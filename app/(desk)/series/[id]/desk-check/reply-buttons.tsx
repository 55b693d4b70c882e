"use client";

import { type ReactNode, useState } from "react";
import { ApiButton } from "@/components/api/api-form";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { MailDraftView } from "@/components/mail-draft";
import { useDraftReview } from "@/components/review/draft-review";
import { CommandButtons, Dialog } from "@/components/ui/dialog";
import { useShortcuts } from "@/components/ui/shortcuts";
import type { ReplyOf } from "@/lib/api/routes";
import { REPLY_KINDS, type ReplyKind } from "@/lib/desk-check/replies";
import { SERIES_STATES } from "@/lib/series/state";

const ACTIONS = {
  return: { label: "Return to sender", keys: "b" },
  resend: { label: "Ask for RFC or split", keys: "Shift+B" },
} as const;

export function ReplyButtons({ postingId }: { postingId: number }): ReactNode {
  const [reply, setReply] = useState<ReplyOf<"POST /postings/{id}/desk-reply"> & { kind: ReplyKind }>();
  const { run, isPending } = useAction();
  const comments = useDraftReview();
  const close = (): void => {
    setReply(undefined);
    comments?.reload();
  };
  const draft = (kind: ReplyKind): void => {
    if (isPending) return;
    run(async () => {
      await comments?.flush();
      setReply({ kind, ...(await callApi("POST /postings/{id}/desk-reply", { id: postingId, kind })) });
      await comments?.reload();
    });
  };
  const commands = REPLY_KINDS.map((kind) => ({ ...ACTIONS[kind], run: () => draft(kind) }));
  useShortcuts(commands);

  return (
    <>
      <CommandButtons small commands={commands} />
      {reply && (
        <Dialog wide title={ACTIONS[reply.kind].label} onClose={close}>
          <div className="flex items-center justify-between gap-3 rounded-md bg-raised px-3 py-2">
            <p>
              {reply.reviewId ? "Recorded" : "Already recorded"} as “{SERIES_STATES[reply.outcome]}”. The author knows
              nothing until you send this.
            </p>
            {reply.reviewId && (
              <ApiButton
                small
                route="DELETE /reviews/{id}"
                input={{ id: reply.reviewId }}
                done="The outcome is withdrawn."
                onDone={close}
              >
                Undo
              </ApiButton>
            )}
          </div>
          <MailDraftView draft={reply.draft} fileName={`${reply.kind}-${postingId}.eml`} />
        </Dialog>
      )}
    </>
  );
}
