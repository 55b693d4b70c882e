import type { Database, Outcome, Queryable } from "@/lib/db/client";
import { orNotFound, Refusal } from "@/lib/errors";
import { type ReplyKind, replyBody } from "@/lib/gates/replies";
import { draftReply, type MailDraft } from "@/lib/mail/compose";
import type { Actor } from "@/lib/services/actor";
import { recordReview } from "@/lib/services/reviews/record-review";
import { loadMessage } from "@/lib/services/series/load-postings";
import { objectionsIn, showDeskCheck } from "./show-desk-check";

type ReplyRequest = { postingId: number; kind: ReplyKind };

export type DraftedReply = { draft: MailDraft; outcome: Outcome; note: string };

/** `reviewId` is null when the same outcome already stood. */
export type RecordedReply = DraftedReply & { reviewId: number | null };

/** A reply to all on the posting's first mail. It stores nothing. */
export async function draftDeskReply(
  db: Queryable,
  actor: Actor,
  { postingId, kind }: ReplyRequest,
): Promise<DraftedReply> {
  const check = await showDeskCheck(db, postingId);
  if (!check.verdict)
    throw new Refusal("conflict", check.problem ?? "The desk check has not run yet. Try again shortly.");
  const objections = objectionsIn(check);
  if (kind === "return" && objections.length === 0)
    throw new Refusal("conflict", "No gate objects to this posting, so there is no evidence to return it with.");
  const { rootMessageId, patchCount, rfc, fate } = await db.posting.findUniqueOrThrow({ where: { id: postingId } });
  if (fate === "merged")
    throw new Refusal("conflict", "These patches have been merged, so there is nothing to send back.");
  const original = orNotFound(await loadMessage(db, rootMessageId), "The posting's first mail");
  const size = check.gates.find(({ name }) => name === "size")?.summary ?? "";
  const draft = draftReply(original, replyBody(kind, { objections, patchCount, size, rfc, signature: actor.name }));
  if (kind === "resend")
    return { draft, outcome: "changes_requested", note: "Asked to resend as an RFC or as smaller series." };
  const gates = objections.map(({ name }) => name).join(", ");
  return { draft, outcome: "desk_rejected", note: `Returned to sender by the desk check: ${gates}.` };
}

/** Drafts the reply and records its outcome as a review, which can be withdrawn like any other. */
export async function returnToSender(db: Database, actor: Actor, request: ReplyRequest): Promise<RecordedReply> {
  const reply = await draftDeskReply(db, actor, request);
  const { outcome, note } = reply;
  const latest = await db.review.findFirst({ where: { postingId: request.postingId }, orderBy: { id: "desc" } });
  if (latest?.outcome === outcome && latest.note === note) return { ...reply, reviewId: null };
  const { id } = await recordReview(db, actor, {
    id: request.postingId,
    outcome,
    note,
    minutes: null,
    followUpMinutes: null,
  });
  return { ...reply, reviewId: id };
}
