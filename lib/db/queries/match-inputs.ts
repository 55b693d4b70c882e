import type { Queryable } from "../client";
import { read } from "../read";

export type MatchInput = {
  id: number;
  title: string;
  clusterId: number;
  isSample: boolean;
  isAbsorbed: boolean;
  reportCount: number;
  /** Null when all that is known is the day that it was imported. */
  date: Date | null;
  primaryReportId: number | null;
  /** Changes whenever the bug's profile would. */
  fingerprint: string;
};

export function matchInputs(db: Queryable, bugIds: number[]): Promise<MatchInput[]> {
  return read<MatchInput>(db)`
    SELECT bug.id, bug.title, bug."clusterId", bug."isSample", bug."absorbedById" IS NOT NULL AS "isAbsorbed",
      bug."reportCount", known.date, bug."primaryReportId",
      md5(concat_ws('|', bug.title, extract(epoch FROM known.date), bug."primaryReportId",
        (SELECT crash::text FROM "Report" WHERE id = bug."primaryReportId"))) AS fingerprint
    FROM "Bug" bug, LATERAL (
      SELECT least(bug."statedFirstSeenAt", bug."statedLastSeenAt",
        (SELECT "seenAt" FROM "Report" WHERE "bugId" = bug.id AND dated ORDER BY "seenAt" LIMIT 1)) AS date
    ) AS known
    WHERE bug.id = ANY(${bugIds}::int[])`;
}

export type ReportInLog = { id: number; type: string; crash: unknown; text: string; log: Uint8Array | null };

/** `log` is null when it is longer than `mostLogBytes`, or when it holds other reports' crashes too. */
export async function reportsInLogs(db: Queryable, reportIds: number[], mostLogBytes: number): Promise<ReportInLog[]> {
  const rows = await read<Omit<ReportInLog, "log"> & { log: string | null }>(db)`
    SELECT report.id, report.type, report.crash, report.text,
      (SELECT encode(bytes, 'base64') FROM "Log" WHERE id = report."logId" AND octet_length(bytes) <= ${mostLogBytes}
        AND NOT EXISTS (SELECT FROM "Report" WHERE "logId" = report."logId" AND position > 0)) AS log
    FROM "Report" report WHERE report.id = ANY(${reportIds}::int[])`;
  return rows.map(({ log, ...report }) => ({ ...report, log: log === null ? null : Buffer.from(log, "base64") }));
}

export type PatchInput = {
  id: number;
  seriesId: number;
  title: string;
  authorName: string;
  authorAddress: string;
  date: Date;
  text: string;
  diff: string;
  isSample: boolean;
};

/** In order of their ids. Each diff is cut at `mostCharacters`, and 0 leaves it unread. */
export function patchInputs(db: Queryable, patchIds: number[], mostCharacters: number): Promise<PatchInput[]> {
  return read<PatchInput>(db)`
    SELECT patch.id, posting."seriesId", patch.title, patch."authorName", patch."authorAddress", posting."postedAt" AS date,
      patch."commitMessage" AS text, substr(patch.diff, 1, ${mostCharacters}::int) AS diff, series."isSample"
    FROM "Patch" patch JOIN "Posting" posting ON posting.id = patch."postingId" JOIN "Series" series ON series.id = posting."seriesId"
    WHERE patch.id = ANY(${patchIds}::int[]) ORDER BY patch.id`;
}

/** Bugs with a fix that may be the same commit as a fix of one of these. */
export async function bugsSharingFixKeys(db: Queryable, bugIds: number[]): Promise<number[]> {
  const rows = await db.$queryRaw<{ bugId: number }[]>`
    SELECT DISTINCT sharing."bugId"
    FROM unnest(ARRAY(
      SELECT DISTINCT unnest("commitKeys") FROM "Evidence" WHERE "bugId" = ANY(${bugIds}::int[]) AND kind = 'fix'
    )) AS keys(key),
    LATERAL (SELECT "bugId" FROM "Evidence" WHERE "commitKeys" @> ARRAY[keys.key] AND kind = 'fix' OFFSET 0) AS sharing`;
  return rows.map((row) => row.bugId);
}

/** Each bug's newest reports, the oldest of them first. */
export function newestCrashes(
  db: Queryable,
  bugIds: number[],
  most: number,
): Promise<{ bugId: number; id: number; crash: unknown }[]> {
  return db.$queryRaw`
    SELECT "bugId", report.id, crash FROM unnest(${bugIds}::int[]) AS wanted(id), LATERAL (
      SELECT "bugId", id, crash, "seenAt" FROM "Report" WHERE "bugId" = wanted.id ORDER BY "seenAt" DESC, id DESC LIMIT ${most}
    ) AS report ORDER BY "bugId", "seenAt", report.id`;
}
