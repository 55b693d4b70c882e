import type { SeriesState } from "@/lib/series/state";
import type { Posting, Queryable } from "../client";

export type PostingWithEvidence = Posting & {
  isSample: boolean;
  outcome: SeriesState | null;
  answered: boolean;
  patchworkStates: string[];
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
      (SELECT outcome::text FROM "Review" WHERE "postingId" = p.id ORDER BY "createdAt" DESC, id DESC LIMIT 1) AS outcome,
      EXISTS (SELECT FROM "Message" WHERE "postingId" = p.id AND sender = 'reviewer') AS answered,
      ARRAY(SELECT state FROM "Message" JOIN "PatchworkPatch" USING ("messageId")
        WHERE "postingId" = p.id ORDER BY "patchNumber") AS "patchworkStates"
    FROM "Posting" p JOIN "Message" m ON m."messageId" = p."rootMessageId" WHERE p.id = ANY(${ids}::int[])`;
}

export async function deleteEmptySeries(db: Queryable, seriesIds: number[]): Promise<void> {
  await db.$executeRaw`
    DELETE FROM "Series" s WHERE id = ANY(${seriesIds}::int[]) AND NOT EXISTS (SELECT FROM "Posting" WHERE "seriesId" = s.id)`;
}
