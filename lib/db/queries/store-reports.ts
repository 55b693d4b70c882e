import { withBinaryArrays } from "../binary-values";
import { rowsOf } from "../bulk";
import { Prisma, type Queryable } from "../client";
import { TELLS_WHEN } from "./tells-when";

// The statements that every imported report goes through. Prisma's own would cost more than the parser does.

export type LogId = { id: number; sha256: string };

export function findLogs(db: Queryable, hashes: string[]): Promise<LogId[]> {
  return db.$queryRaw`
    SELECT log.* FROM unnest(${hashes}::text[]) AS wanted(hash),
    LATERAL (SELECT id, sha256 FROM "Log" WHERE sha256 = wanted.hash OFFSET 0) AS log`;
}

/** `logs` are by their hashes. */
export async function insertLogs(db: Queryable, logs: Map<string, Uint8Array>): Promise<LogId[]> {
  if (logs.size === 0) return [];
  return withBinaryArrays(
    (array) => db.$queryRaw<LogId[]>`
      INSERT INTO "Log" (sha256, bytes)
      SELECT unnest(${[...logs.keys()]}::text[]), unnest(${array("bytea", [...logs.values()])}::bytea[])
      RETURNING id, sha256`,
  );
}

/** The two large columns are UTF-8. */
export type NewReport = { columns: Record<string, unknown>; text: Uint8Array; crash: Uint8Array | null };

export async function insertReports(db: Queryable, reports: NewReport[]): Promise<void> {
  if (!reports[0]) return;
  const names = Object.keys(reports[0].columns).map((name) => `"${name}"`);
  const [rows, texts, crashes] = [
    reports.map((r) => r.columns),
    reports.map((r) => r.text),
    reports.map((r) => r.crash),
  ];
  await withBinaryArrays(
    (array) => db.$executeRaw`
      INSERT INTO "Report" (${Prisma.raw(names.join())}, text, crash)
      SELECT ${Prisma.raw(names.map((name) => `(report).${name}`).join())}, text, crash FROM (
        SELECT ${rowsOf("Report", rows)} AS report,
          unnest(${array("text", texts)}::text[]) AS text, unnest(${array("json", crashes)}::json[]) AS crash
      ) AS given`,
  );
}

export type StatedBugRow = {
  source: string;
  outsideId: string;
  id: number;
  title: string;
  baseTitle: string;
  sequence: number;
  titleIsProvisional: boolean;
  altTitles: string[];
  statedFirstSeenAt: Date | null;
  statedLastSeenAt: Date | null;
};

export function bugsWithOutsideIds(db: Queryable, outsideIds: string[]): Promise<StatedBugRow[]> {
  return db.$queryRaw`
    SELECT outside.source, wanted.id AS "outsideId", bug.* FROM unnest(${outsideIds}::text[]) AS wanted(id),
    LATERAL (SELECT source, "bugId" FROM "OutsideId" WHERE id = wanted.id OFFSET 0) AS outside,
    LATERAL (
      SELECT id, title, "baseTitle", sequence, "titleIsProvisional", "altTitles", "statedFirstSeenAt", "statedLastSeenAt"
      FROM "Bug" WHERE id = outside."bugId" OFFSET 0
    ) AS bug`;
}

export function evidenceHashes(
  db: Queryable,
  bugIds: number[],
): Promise<{ id: number; bugId: number; contentHash: string }[]> {
  return db.$queryRaw`
    SELECT fact.* FROM unnest(${bugIds}::int[]) AS wanted(id),
    LATERAL (SELECT id, "bugId", "contentHash" FROM "Evidence" WHERE "bugId" = wanted.id OFFSET 0) AS fact`;
}

/**
 * Most reports only say that a known bug was seen again: they are no earlier than its first, no better than its primary
 * one, and have no new title. For those of the bugs whose reports in these new logs are all like that, this updates the
 * counts and last sightings as `refreshBugs` would, without reading their other reports. Returns those bugs.
 */
export async function countRepeats(db: Queryable, bugIds: number[], newLogIds: number[]): Promise<number[]> {
  if (bugIds.length === 0) return [];
  const rows = await db.$queryRaw<{ id: number }[]>`
    WITH repeats AS (
      SELECT "bugId", count(*)::int AS count, max("seenAt") FILTER (WHERE tells) AS "lastSeenAt"
      FROM (
        SELECT "bugId", "seenAt", ${TELLS_WHEN} AS tells, "outsideId" <> '' AS is_own, "matchKeys",
          corrupted, impact, "guiltyFile" IS NULL AS fileless, id
        FROM "Report" WHERE "logId" = ANY(${newLogIds}::int[]) OFFSET 0
      ) AS added, LATERAL (
        SELECT added."matchKeys" <@ bug."matchKeys" AND NOT (is_own AND 'outside:' || bug."baseTitle" = ANY(bug."matchKeys"))
          -- With no date at all, a bug's first and last sightings are its arrival.
          AND (NOT tells OR (added."seenAt" >= bug."firstSeenAt" AND bug."firstSeenAt" <> bug."createdAt"))
          AND (SELECT (corrupted, -impact, "guiltyFile" IS NULL, "seenAt", id)
            < (added.corrupted, -added.impact, added.fileless, added."seenAt", added.id)
            FROM "Report" WHERE id = bug."primaryReportId") AS "isRepeat"
        FROM "Bug" bug WHERE id = added."bugId" OFFSET 0
      ) AS judged
      WHERE "bugId" = ANY(${bugIds}::int[])
      GROUP BY 1 HAVING bool_and("isRepeat" IS TRUE)
    ), bugs AS (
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
