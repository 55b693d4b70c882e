import type { Queryable } from "@/lib/db/client";
import { orNotFound } from "@/lib/errors";
import type { Closing } from "@/lib/review/place";
import { type ReviewedMail, type ReviewReply, reviewReplies } from "@/lib/review/replies";
import { loadMessage, loadPostings } from "@/lib/services/postings/load-postings";

/** The mail that a finished review comes to. It is made anew each time, and never sent from here. */
export async function draftReviewReplies(db: Queryable, reviewId: number): Promise<{ replies: ReviewReply[] }> {
  const found = await db.review.findUnique({
    where: { id: reviewId },
    include: { comments: { orderBy: { id: "asc" } }, user: { select: { email: true, addresses: true } } },
  });
  const { postingId, comments, closing, closingFor, actorName, user } = orNotFound(found, "That review");
  const posting = orNotFound((await loadPostings(db, [postingId]))[0], "That posting");
  const cover = await db.message.findFirst({
    where: { postingId, role: "cover" },
    select: { messageId: true, body: true },
  });
  const parts = [
    ...(cover ? [{ messageId: cover.messageId, index: 0, commitMessage: cover.body, files: [] }] : []),
    ...posting.patches,
  ];
  const mails: ReviewedMail[] = [];
  for (const { messageId, index, commitMessage, files } of parts) {
    const original = await loadMessage(db, messageId);
    if (original) mails.push({ patchNumber: index, message: commitMessage, files, original });
  }
  const reviewer = { name: actorName, address: user?.addresses[0] ?? user?.email ?? "" };
  return {
    replies: reviewReplies(mails, { reviewer, comments, closing: closing as Closing | null, patchNumbers: closingFor }),
  };
}
