import type { SeriesState } from "@/lib/series/state";
import type { Fate, Posting, Queryable } from "../client";

export type PostingWithEvidence = Posting & {
  isSample: boolean;
  outcome: SeriesState | null;
  reviewedAt: Date | null;
  /** See lib/series/queue.ts. */
  approved: boolean | null;
  overruledFate: Fate | null;
  overruledBy: string | null;
  overruledAt: Date | null;
  patchworkStates: string[];
  /** Whoever attached it, or a cost of writing it, has named a model. */
  namesModel: boolean;
};

/** These postings and their other versions. */
export async function postingsInSeriesOf(db: Queryable, ids: number[]): Promise<number[]> {
  const rows = await db.$queryRaw<{ id: number }[]>`
    SELECT id FROM "Posting" WHERE "seriesId" = ANY(ARRAY(SELECT "seriesId" FROM "Posting" WHERE id = ANY(${ids}::int[])))`;
  return rows.map(({ id }) => id);
}

export function postingsWithEvidence(db: Queryable, ids: number[]): Promise<PostingWithEvidence[]> {
  return db.$queryRaw`
    SELECT p.*, m."isSample",
      EXISTS (SELECT FROM "Submission" WHERE "postingId" = p.id AND model <> ''
        UNION ALL SELECT FROM "CostEntry" WHERE "postingId" = p.id AND side = 'generation' AND model <> '') AS "namesModel",
      review.outcome::text, review."createdAt" AS "reviewedAt",
      overruled.fate::text AS "overruledFate", overruled."actorName" AS "overruledBy", overruled."decidedAt" AS "overruledAt",
      (SELECT (summary ->> 'approves')::boolean FROM "Message" WHERE "postingId" = p.id AND role = 'reply' AND sender = 'reviewer'
        ORDER BY "sentAt" DESC, "messageId" LIMIT 1) AS approved,
      ARRAY(SELECT state FROM "Message" JOIN "PatchworkPatch" USING ("messageId")
        WHERE "postingId" = p.id ORDER BY "patchNumber") AS "patchworkStates"
    FROM "Posting" p JOIN "Message" m ON m."messageId" = p."rootMessageId"
    LEFT JOIN LATERAL (SELECT * FROM "Review" WHERE "postingId" = p.id ORDER BY "createdAt" DESC, id DESC LIMIT 1) review ON true
    LEFT JOIN LATERAL (
      SELECT * FROM "FateDecision" WHERE "postingId" = p.id AND "undoneAt" IS NULL ORDER BY id DESC LIMIT 1) overruled ON true
    WHERE p.id = ANY(${ids}::int[])`;
}

export async function deleteEmptySeries(db: Queryable, seriesIds: number[]): Promise<void> {
  await db.$executeRaw`
    DELETE FROM "Series" s WHERE id = ANY(${seriesIds}::int[]) AND NOT EXISTS (SELECT FROM "Posting" WHERE "seriesId" = s.id)`;
}

/** The postings of the same senders that rest on a reworded title, which may turn out to be that of one of these. */
export async function rewordedOfSenders(db: Queryable, ids: number[]): Promise<number[]> {
  const rows = await db.$queryRaw<{ id: number }[]>`
    SELECT id FROM "Posting" p WHERE "authorAddress" = ANY(ARRAY(SELECT "authorAddress" FROM "Posting" WHERE id = ANY(${ids}::int[])))
      AND EXISTS (SELECT FROM "PostingSighting" WHERE "postingId" = p.id AND "matchedBy" = 'reworded')`;
  return rows.map(({ id }) => id);
}
