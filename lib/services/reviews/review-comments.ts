import { z } from "zod";
import { SEVERITIES, suggestClass } from "@/lib/cost/finding";
import type { Database, Queryable, ReviewComment } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import { read } from "@/lib/db/read";
import { orNotFound, Refusal } from "@/lib/errors";
import { lineAt, type Quotable } from "@/lib/review/quote";
import { parseDiff } from "@/lib/series/diff";
import { userIdOf } from "@/lib/services/access/account";
import type { Actor } from "@/lib/services/actor";
import { idField } from "@/lib/services/fields";

const MOST_COMMENTS = 500;

export const commentSchema = z.object({
  id: idField,
  patchNumber: z.number().int().min(0).max(9999).describe("0 for the cover letter."),
  file: z.string().max(1000).default("").describe("Empty for the commit message."),
  line: z.int32().default(0).describe("After the patch; negative for a removed line; 0 for the mail as a whole."),
  text: z.string().max(10_000).describe("Empty removes the comment."),
  severity: z.enum(SEVERITIES).nullable().default(null).describe("With one, it becomes a finding."),
});

export type DraftComment = Pick<ReviewComment, "patchNumber" | "file" | "line" | "text" | "severity">;

async function loadPart(
  db: Queryable,
  postingId: number,
  number: number,
): Promise<Quotable & { patchId: number | null }> {
  if (number === 0) {
    const cover = await db.message.findFirst({ where: { postingId, role: "cover" }, select: { body: true } });
    return { message: orNotFound(cover, "That cover letter").body, files: [], patchId: null };
  }
  const patch = orNotFound(await db.patch.findFirst({ where: { postingId, number } }), "That patch");
  return { message: patch.commitMessage, files: parseDiff(patch.diff), patchId: patch.id };
}

/** The caller's comments that are in no finished review yet. Nobody else sees them. */
export function draftComments(db: Queryable, actor: Actor, postingId: number): Promise<DraftComment[]> {
  return read<DraftComment>(db)`
    SELECT "patchNumber", file, line, text, severity FROM "ReviewComment"
    WHERE "postingId" = ${postingId} AND "userId" = ${actor.userId ?? 0} AND "reviewId" IS NULL ORDER BY id`;
}

/** A place holds one comment of the caller's, so saving again replaces it. */
export async function saveComment(
  db: Database,
  actor: Actor,
  { id: postingId, text, severity, ...place }: z.output<typeof commentSchema>,
): Promise<{ comments: number }> {
  const part = await loadPart(db, postingId, place.patchNumber);
  const isWhole = place.line === 0 && place.file === "";
  if (!isWhole && lineAt(part, place) === null) throw new Refusal("invalid_input", "That mail has no such line.");
  const draft = { postingId, userId: userIdOf(actor), reviewId: null };
  return exclusively(db, `review-draft ${draft.userId}`, async (tx) => {
    await tx.reviewComment.deleteMany({ where: { ...draft, ...place } });
    const others = await tx.reviewComment.count({ where: draft });
    if (!text.trim()) return { comments: others };
    if (others >= MOST_COMMENTS)
      throw new Refusal("conflict", `A review holds ${MOST_COMMENTS} comments. Finish this one, and start another.`);
    await tx.reviewComment.create({
      data: { ...draft, ...place, text: text.replace(/^\n+/, "").trimEnd(), severity, actorName: actor.name },
    });
    return { comments: others + 1 };
  });
}

/** Puts the caller's draft comments into their review, and makes findings of those with a severity. */
export async function finishComments(
  tx: Queryable,
  actor: Actor,
  postingId: number,
  reviewId: number,
): Promise<number[]> {
  const comments = await tx.reviewComment.updateManyAndReturn({
    where: { postingId, userId: actor.userId ?? 0, reviewId: null },
    data: { reviewId },
  });
  for (const { id, patchNumber, file, line, text, severity } of comments) {
    if (!severity) continue;
    const part = await loadPart(tx, postingId, patchNumber);
    const place = { patchId: part.patchId, file: file || null, line: file && line > 0 ? line : null };
    const finding = await tx.finding.create({
      data: {
        ...{ postingId, text, severity, authorName: actor.name, byAi: false, ...place },
        quote: lineAt(part, { file, line }),
        suggestedClass: suggestClass(text)?.findingClass,
      },
    });
    await tx.reviewComment.update({ where: { id }, data: { findingId: finding.id } });
  }
  return comments.flatMap(({ patchNumber }) => patchNumber || []);
}

/** Its comments are a draft again. A finding that someone has judged stays, and is not made twice. */
export async function reopenComments(tx: Queryable, reviewId: number): Promise<void> {
  await tx.finding.deleteMany({ where: { comment: { reviewId }, verdicts: { none: {} }, repeats: { none: {} } } });
  await tx.reviewComment.updateMany({ where: { reviewId, findingId: { not: null } }, data: { severity: null } });
  await tx.reviewComment.updateMany({ where: { reviewId }, data: { reviewId: null } });
}
