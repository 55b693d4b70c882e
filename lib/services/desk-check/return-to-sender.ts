import type { Database, Outcome, Queryable } from "@/lib/db/client";
import { type ReplyFacts, type ReplyKind, replyBody } from "@/lib/desk-check/replies";
import { orNotFound, Refusal } from "@/lib/errors";
import { draftReply, type MailDraft } from "@/lib/mail/compose";
import type { Actor } from "@/lib/services/actor";
import { loadMessage } from "@/lib/services/postings/load-postings";
import { recordReview } from "@/lib/services/reviews/record-review";
import { draftComments } from "@/lib/services/reviews/review-comments";
import { objectionsIn, showDeskCheck } from "./show-desk-check";

type ReplyRequest = { postingId: number; kind: ReplyKind };

export type DraftedReply = { draft: MailDraft; outcome: Outcome; note: string };

/** `reviewId` is null when the same outcome already stood. */
export type RecordedReply = DraftedReply & { reviewId: number | null };

/** Those that the caller has recorded, and those that they are drafting. */
async function ownFindings(db: Queryable, actor: Actor, postingId: number): Promise<ReplyFacts["findings"]> {
  const recorded = await db.finding.findMany({
    where: { postingId, authorName: actor.name, byAi: false, verdict: { not: "false" } },
    include: { patch: { select: { number: true } } },
    orderBy: { id: "asc" },
  });
  const drafted = await draftComments(db, actor, postingId);
  return [
    ...recorded.map(({ patch, file, line, text }) => ({ patch: patch?.number ?? null, file, line, text })),
    ...drafted.map(({ patchNumber, file, line, text }) => ({
      patch: patchNumber,
      file,
      line: line > 0 ? line : null,
      text,
    })),
  ];
}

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
  const { rootMessageId, patchCount, rfc, fate } = await db.posting.findUniqueOrThrow({ where: { id: postingId } });
  if (fate === "merged")
    throw new Refusal("conflict", "These patches have been merged, so there is nothing to send back.");
  const original = orNotFound(await loadMessage(db, rootMessageId), "The posting's first mail");
  const size = check.gates.find(({ name }) => name === "size")?.summary ?? "";
  const findings = await ownFindings(db, actor, postingId);
  const draft = draftReply(
    original,
    replyBody(kind, { objections, findings, patchCount, size, rfc, signature: actor.name }),
  );
  if (kind === "resend")
    return { draft, outcome: "changes_requested", note: "Asked to resend as an RFC or as smaller series." };
  const gates = objections.map(({ name }) => name).join(", ");
  return {
    draft,
    outcome: "desk_rejected",
    note: gates ? `Returned to sender by the desk check: ${gates}.` : "Returned to sender.",
  };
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
