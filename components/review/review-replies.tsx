"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { MailDraftView } from "@/components/mail-draft";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import type { ReviewReply } from "@/lib/review/replies";
import { countOf } from "@/lib/text/count";

export async function fetchReplies(reviewId: number): Promise<ReviewReply[]> {
  return (await callApi("GET /reviews/{id}/replies", { id: reviewId })).replies;
}

export function RepliesDialog({ replies, onClose }: { replies: ReviewReply[]; onClose: () => void }): ReactNode {
  return (
    <Dialog wide title={`${countOf(replies.length, "reply", "replies")} to send`} onClose={onClose}>
      {replies.map(({ patchNumber, draft }) => (
        <div key={patchNumber} className="not-first:border-t not-first:pt-3">
          <MailDraftView draft={draft} fileName={`reply-${String(patchNumber).padStart(4, "0")}.eml`} />
        </div>
      ))}
    </Dialog>
  );
}

export function RepliesButton({ reviewId }: { reviewId: number }): ReactNode {
  const [replies, setReplies] = useState<ReviewReply[]>();
  const { run } = useAction();
  return (
    <>
      <Button small onClick={() => run(async () => setReplies(await fetchReplies(reviewId)))}>
        Replies
      </Button>
      {replies && <RepliesDialog replies={replies} onClose={() => setReplies(undefined)} />}
    </>
  );
}
