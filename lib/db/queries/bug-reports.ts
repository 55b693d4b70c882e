import type { Queryable } from "../client";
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
