import { z } from "zod";
import { unique } from "@/lib/collections";
import type { Activity, Basis } from "@/lib/cost/ledger";
import { type Database, Prisma, type Queryable, type Review } from "@/lib/db/client";
import { read } from "@/lib/db/read";
import { orNotFound, Refusal } from "@/lib/errors";
import { CLOSINGS, type Closing } from "@/lib/review/place";
import { SERIES_STATES, type SeriesState } from "@/lib/series/state";
import { type Actor, signedBy } from "@/lib/services/actor";
import { minutesField } from "@/lib/services/cost-fields";
import { flagField, idField, listField, noteField } from "@/lib/services/fields";
import { changingIdentity } from "@/lib/services/identity/refresh";
import { requireMayWithdraw } from "@/lib/services/own-records";
import { refreshSeriesOf } from "@/lib/services/postings/derive-series";
import { finishComments, reopenComments } from "./review-comments";

export const reviewSchema = z.object({
  id: idField,
  outcome: z.enum(Object.keys(SERIES_STATES) as SeriesState[]),
  minutes: minutesField,
  timed: flagField.optional().describe("The minutes come from a timer, so they count as measured."),
  patchNumbers: listField(idField, 1000).optional().describe("The patches that were read."),
  closing: z
    .enum(Object.keys(CLOSINGS) as Closing[])
    .optional()
    .describe("What its replies end with: for `patchNumbers`, or for all."),
  note: noteField,
  followUp: noteField.describe("Work that the posting left behind."),
  followUpMinutes: minutesField,
  followUpEstimated: flagField.optional().describe("That work is still to do, so its minutes are an estimate."),
});

/** Nobody decides these about a lone patch without reading it. */
const AFTER_READING: SeriesState[] = ["accepted", "rejected", "changes_requested", "start_over"];

export type ListedReview = Review & { commentCount: number; minutes: number | null; followUpMinutes: number | null };

/** It takes in the comments that the caller has drafted on the posting. */
export function recordReview(
  db: Database,
  actor: Actor,
  input: z.output<typeof reviewSchema>,
): Promise<{ id: number }> {
  const { id: postingId, outcome, closing, note, followUp } = input;
  const patchNumbers = unique(input.patchNumbers ?? []).sort((a, b) => a - b);
  const entry = (activity: Activity, basis: Basis, minutes?: number | null): Prisma.CostEntryCreateManyReviewInput[] =>
    typeof minutes === "number" ? [{ side: "review", activity, basis, minutes, postingId, ...signedBy(actor) }] : [];
  const entries = [
    ...entry("review", input.timed ? "measured" : "reported", input.minutes),
    ...entry("follow_up", input.followUpEstimated ? "estimated" : "reported", input.followUpMinutes),
  ];
  return changingIdentity(db, async (tx) => {
    const posting = await tx.posting.findUnique({
      where: { id: postingId },
      select: { patchCount: true, patches: { select: { number: true } } },
    });
    const { patchCount, patches } = orNotFound(posting, "That posting");
    const stray = patchNumbers.find((given) => given > patchCount && !patches.some(({ number }) => number === given));
    if (stray) throw new Refusal("invalid_input", `This posting has no patch ${stray}.`);
    const isImplied = (patchCount === 1 && AFTER_READING.includes(outcome)) || (closing && patchNumbers.length === 0);
    const data = {
      postingId,
      outcome,
      closing,
      closingFor: patchNumbers,
      note: note || null,
      followUp: followUp || null,
    };
    const review = await tx.review.create({
      data: { ...data, ...signedBy(actor), costEntries: { createMany: { data: entries } } },
      select: { id: true },
    });
    const commented = await finishComments(tx, actor, postingId, review.id);
    const read = isImplied ? patches.map(({ number }) => number) : [...patchNumbers, ...commented];
    await tx.review.update({ where: review, data: { patchNumbers: unique(read).sort((a, b) => a - b) } });
    await refreshSeriesOf(tx, [postingId]);
    return review;
  });
}

/** Takes its minutes with it, and the series returns to the state that it had without it. */
export function withdrawReview(db: Database, actor: Actor, id: number): Promise<{ id: number }> {
  return changingIdentity(db, async (tx) => {
    const review = orNotFound(await tx.review.findUnique({ where: { id } }), "That review");
    requireMayWithdraw(actor, review);
    await reopenComments(tx, id);
    await tx.review.delete({ where: { id } });
    await tx.event.deleteMany({ where: { key: `reviewed ${id}` } });
    await refreshSeriesOf(tx, [review.postingId]);
    return { id };
  });
}

export type PostingReviews = { version: number; patchNumbers: number[]; reviews: ListedReview[] };

/** Newest first. */
export async function listReviews(db: Queryable, postingId: number): Promise<PostingReviews> {
  const minutesOf = (activity: Activity): Prisma.Sql =>
    Prisma.sql`(SELECT sum(minutes) FROM "CostEntry" WHERE "reviewId" = r.id AND activity::text = ${activity})`;
  const [[posting], reviews] = await Promise.all([
    read<Omit<PostingReviews, "reviews">>(db)`
      SELECT version, ARRAY(SELECT DISTINCT number FROM "Patch" WHERE "postingId" = p.id ORDER BY 1) AS "patchNumbers"
      FROM "Posting" p WHERE id = ${postingId}`,
    read<ListedReview>(db)`
      SELECT *, ${minutesOf("review")} AS minutes, ${minutesOf("follow_up")} AS "followUpMinutes",
        (SELECT count(*) FROM "ReviewComment" WHERE "reviewId" = r.id) AS "commentCount"
      FROM "Review" r WHERE "postingId" = ${postingId} ORDER BY id DESC`,
  ]);
  return { ...orNotFound(posting, "That posting"), reviews };
}
