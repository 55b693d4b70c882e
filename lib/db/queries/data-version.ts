import { Prisma, type Queryable } from "../client";

/** The setting that is written whenever something is hidden or deleted. */
export const WITHDRAWAL_KEY = "privacy.withdrawnAt";

/** Data of an earlier version may be shown as outdated, unless it holds what has been hidden or deleted since. */
export function isOnlyOutdated(version: string, current: string): boolean {
  return version.split("|")[1] === current.split("|")[1];
}

/**
 * Changes whenever a row of these tables, or of these `SELECT xmin …` queries, is added, changed or removed: `xmin` is
 * the transaction that wrote it.
 */
async function versionOf(db: Queryable, tables: Prisma.ModelName[], ...queries: Prisma.Sql[]): Promise<string> {
  const parts = [...tables.map((table) => Prisma.raw(`SELECT xmin FROM public."${table}"`)), ...queries];
  const [row] = await db.$queryRaw<{ version: string }[]>`
    SELECT concat(count(*), ' ', sum(written::text::bigint),
      '|', (SELECT value FROM "Setting" WHERE key = ${WITHDRAWAL_KEY})) AS version
    FROM (${Prisma.join(parts, " UNION ALL ")}) AS every_row(written)`;
  return row?.version ?? "";
}

// Mail and patches are left out, because threading them rewrites their posting.
const COST_TABLES: Prisma.ModelName[] = ["Series", "Posting", "Review", "CostEntry", "ModelPrice", "User"];
const COST_SETTINGS = Prisma.sql`SELECT xmin FROM "Setting" WHERE key = 'costs'`;

export function costVersion(db: Queryable): Promise<string> {
  // A source on a schedule makes the mail live, and only that matters of it.
  const scheduled = Prisma.sql`SELECT '1'::xid FROM public."Source" WHERE "intervalMinutes" IS NOT NULL`;
  return versionOf(db, COST_TABLES, COST_SETTINGS, scheduled);
}

export function findingVersion(db: Queryable): Promise<string> {
  return versionOf(db, [...COST_TABLES, "Finding", "FindingVerdict"], COST_SETTINGS);
}

export function candidateVersion(db: Queryable): Promise<string> {
  return versionOf(
    db,
    [...COST_TABLES, "Candidate", "CandidateVerdict", "Submission", "TestRun", "DraftRun"],
    COST_SETTINGS,
    Prisma.sql`SELECT (SELECT xmin FROM public."Cluster" WHERE id = (SELECT "clusterId" FROM "Bug" WHERE id = "bugId")) FROM "Candidate"`,
    Prisma.sql`(SELECT xmin FROM public."Bug" WHERE NOT "isSample" LIMIT 1)`,
  );
}

/** New evidence rewrites its cluster. */
export function lifetimeVersion(db: Queryable): Promise<string> {
  return versionOf(db, ["Cluster", "Reveal", "KnownCommit"]);
}
