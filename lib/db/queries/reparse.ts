import type { Queryable } from "../client";

/** The next logs by id: at most `count`, and past the first only as many as fit in `bytes`. */
export async function nextLogIds(db: Queryable, afterId: number, count: number, bytes: number): Promise<number[]> {
  const rows = await db.$queryRaw<{ id: number }[]>`
    SELECT id FROM (
      SELECT id, sum(size) OVER (ORDER BY id) - size AS before
      FROM (SELECT id, octet_length(bytes) AS size FROM "Log" WHERE id > ${afterId} ORDER BY id LIMIT ${count}) AS next
    ) AS sized
    WHERE before < ${bytes} ORDER BY id`;
  return rows.map((row) => row.id);
}

/** Reports of one bug that have the same titles and keys. */
export type ReportGroup = {
  bugId: number;
  /** The title that its source gave it, else the parser's. */
  title: string;
  matchKeys: string[];
  /** It has no outside id, and is not the same crash as a report that has one. */
  isPlacedByTitle: boolean;
  firstSeenAt: Date;
  reportIds: number[];
};

/** The reports that call these bugs home, oldest group first. A split-off bug is home to none, so it gives those it holds. */
export function reportGroups(db: Queryable, bugIds: number[]): Promise<ReportGroup[]> {
  return db.$queryRaw`
    SELECT owner AS "bugId", coalesce("statedTitles"[1], title) AS title, "matchKeys",
      "outsideId" = '' AND NOT EXISTS (
        SELECT FROM "Report" twin
        WHERE twin."logId" = report."logId" AND twin.position = report.position AND twin."outsideId" <> ''
      ) AS "isPlacedByTitle",
      min("seenAt") AS "firstSeenAt", array_agg(id ORDER BY id) AS "reportIds"
    FROM (
      SELECT "homeBugId" AS owner, * FROM "Report" WHERE "homeBugId" = ANY(${bugIds}::int[])
      UNION ALL
      SELECT "bugId", * FROM "Report" WHERE "bugId" = ANY(${bugIds}::int[]) AND "bugId" <> "homeBugId"
    ) AS report
    GROUP BY 1, 2, 3, 4
    ORDER BY min("seenAt"), min(id)`;
}
