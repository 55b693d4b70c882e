import { Prisma, type Queryable } from "../client";
import { TELLS_WHEN } from "./tells-when";

export type BugWithReportTotals = {
  id: number;
  baseTitle: string;
  altTitles: string[];
  statedFirstSeenAt: Date | null;
  statedLastSeenAt: Date | null;
  createdAt: Date;
  /** False for a bug that new reports never join: one that is split off or absorbed. */
  takesReports: boolean;
  hasOutsideId: boolean;
  /** Its source gave an intact crash, and not only a title. */
  hasOwnCrash: boolean;
  reportCount: number;
  firstReportAt: Date | null;
  lastReportAt: Date | null;
  reportKeys: string[];
  primary: {
    id: number;
    corrupted: boolean;
    type: string;
    impact: number;
    function: string | null;
    frames: string[] | null;
    guiltyFile: string | null;
    subsystem: string | null;
    subsystemRule: string | null;
  } | null;
};

/** The primary report is the most telling one: an intact crash, of the worst impact, and then the oldest. */
export function bugsWithReportTotals(db: Queryable, bugIds: number[]): Promise<BugWithReportTotals[]> {
  return db.$queryRaw`
    SELECT bug.id, bug."baseTitle", bug."altTitles", bug."statedFirstSeenAt", bug."statedLastSeenAt", bug."createdAt",
      bug."splitFromId" IS NULL AND bug."absorbedById" IS NULL AS "takesReports",
      EXISTS (SELECT FROM "OutsideId" WHERE "bugId" = bug.id OFFSET 0) AS "hasOutsideId",
      totals.*,
      ARRAY(SELECT DISTINCT unnest("matchKeys") FROM "Report" WHERE "homeBugId" = bug.id
        -- A report that may have joined by syzbot's title alone must not hold itself there by its own.
        AND NOT ("outsideId" = '' AND "matchKeys"[cardinality("matchKeys")] LIKE 'outside:%'
          AND EXISTS (SELECT FROM "OutsideId" WHERE "bugId" = bug.id OFFSET 0))
        ORDER BY 1) AS "reportKeys",
      (SELECT to_json(best) FROM (
        SELECT id, corrupted, type, impact, function, "guiltyFile", subsystem, "subsystemRule",
          jsonb_path_query_array(crash::jsonb, '$.stacks[*].frames[*] ? (@.noise == false).function')
            || CASE WHEN type = 'described' THEN crash::jsonb -> 'frames' ELSE '[]' END AS frames
        FROM "Report" WHERE id = (
          SELECT id FROM "Report" WHERE "bugId" = bug.id
          ORDER BY corrupted, type = 'described', impact DESC, "guiltyFile" IS NULL, "seenAt", id LIMIT 1
        )
      ) AS best) AS "primary"
    FROM "Bug" bug,
    LATERAL (
      SELECT count(*)::int AS "reportCount", bool_or("outsideId" <> '' AND NOT corrupted) IS TRUE AS "hasOwnCrash",
        min("seenAt") FILTER (WHERE ${TELLS_WHEN}) AS "firstReportAt",
        max("seenAt") FILTER (WHERE ${TELLS_WHEN}) AS "lastReportAt"
      FROM "Report" WHERE "bugId" = bug.id
    ) AS totals
    WHERE bug.id = ANY(${bugIds}::int[])`;
}

/** All that `bugsWithReportTotals` asks of a report, apart from its time and what only the primary one gives. */
const traitsOf = (report: string): Prisma.Sql =>
  Prisma.raw(
    ["homeBugId", "outsideId", "matchKeys", "corrupted", "type", "impact", "guiltyFile", "dated"]
      .map((column) => `${report}."${column}"`)
      .join(),
  );

/** Those of these bugs whose reports in the new logs each have an earlier twin, and so can change none of the rules' answers. */
function repeatsAmong(bugIds: number[], newLogIds: number[]): Prisma.Sql {
  return Prisma.sql`
    SELECT "bugId", count(*)::int AS count, max("seenAt") FILTER (WHERE ${TELLS_WHEN}) AS "lastSeenAt"
    FROM "Report" WHERE "logId" = ANY(${newLogIds}::int[]) AND "bugId" + 0 = ANY(${bugIds}::int[])
    GROUP BY 1 HAVING bool_and((
      SELECT true FROM "Report" twin WHERE twin."bugId" = "Report"."bugId" AND twin.id < "Report".id AND twin."seenAt" <= "Report"."seenAt"
        AND (${traitsOf("twin")}) IS NOT DISTINCT FROM (${traitsOf('"Report"')})
      -- A busy bug's twins are among its latest.
      ORDER BY twin."seenAt" DESC LIMIT 1) IS TRUE)`;
}

/** Most reports only say that a known bug was seen again. This adds those to the counts, and returns their bugs. */
export async function countRepeats(db: Queryable, bugIds: number[], newLogIds: number[]): Promise<number[]> {
  if (bugIds.length === 0) return [];
  const rows = await db.$queryRaw<{ id: number }[]>`
    WITH repeats AS (${repeatsAmong(bugIds, newLogIds)}), bugs AS (
      UPDATE "Bug" bug
      SET "reportCount" = bug."reportCount" + count, "lastSeenAt" = greatest(bug."lastSeenAt", repeats."lastSeenAt")
      FROM repeats WHERE bug.id = "bugId" AND bug.id = ANY(${bugIds}::int[])
      RETURNING bug.id, "clusterId", count, bug."lastSeenAt"
    ), clusters AS (
      UPDATE "Cluster" cluster
      SET "reportCount" = cluster."reportCount" + count, "lastSeenAt" = greatest(cluster."lastSeenAt", seen."lastSeenAt")
      FROM (SELECT "clusterId", sum(count) AS count, max("lastSeenAt") AS "lastSeenAt" FROM bugs GROUP BY 1) AS seen
      WHERE cluster.id = "clusterId" AND cluster.id = ANY(ARRAY(SELECT "clusterId" FROM bugs))
    )
    SELECT id FROM bugs`;
  return rows.map(({ id }) => id);
}
