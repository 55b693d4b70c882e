import type { Queryable } from "../client";

export type LocalReport = {
  id: number;
  bugId: number;
  homeBugId: number;
  title: string;
  statedTitles: string[];
  matchKeys: string[];
  seenAt: Date;
  dated: boolean;
  kernelVersion: string | null;
  circleId: number | null;
  /** The outside bug that came with the very same log, if any. */
  twinBugId: number | null;
};

/** Reports with no outside id in any bug that shares a match key with the given ones, oldest first. */
export async function localReportsNear(db: Queryable, bugIds: number[], isSample: boolean): Promise<LocalReport[]> {
  if (bugIds.length === 0) return [];
  return db.$queryRaw`
    SELECT id, "bugId", "homeBugId", title, "statedTitles", "matchKeys", "seenAt", dated, "kernelVersion", "circleId",
      (SELECT twin."homeBugId" FROM "Report" twin JOIN "Bug" home ON home.id = twin."homeBugId" AND home."isSample" = ${isSample}
       WHERE twin."logId" = report."logId" AND twin.position = report.position AND twin."outsideId" <> ''
         AND home."circleId" IS NOT DISTINCT FROM own."circleId"
       ORDER BY twin."outsideId" LIMIT 1) AS "twinBugId"
    FROM "Report" report, LATERAL (SELECT "circleId" FROM "Bug" WHERE id = report."homeBugId") AS own
    WHERE "outsideId" = '' AND "homeBugId" = ANY(ARRAY(
      SELECT near.id FROM "Bug" given,
      LATERAL (SELECT id FROM "Bug" WHERE "matchKeys" && given."matchKeys" AND "isSample" = ${isSample} OFFSET 0) AS near
      WHERE given.id = ANY(${bugIds}::int[])
        AND EXISTS (SELECT FROM "Report" WHERE "outsideId" = '')
    ))
    ORDER BY "seenAt", id`;
}
