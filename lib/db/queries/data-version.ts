import { Prisma } from "../client";
import { anyText } from "../read";

/** The setting that is written whenever something is hidden or deleted. */
export const WITHDRAWAL_KEY = "privacy.withdrawnAt";

/** Data of an earlier version may be shown as outdated, unless it holds what has been hidden or deleted since. */
export function isOnlyOutdated(version: string, current: string): boolean {
  return version.split("|")[1] === current.split("|")[1];
}

/** The rates, the formula, and which addresses are one person's. */
export const COSTING_VERSION = Prisma.sql`md5(concat(
  (SELECT value FROM "Setting" WHERE key = 'costs'),
  ARRAY(SELECT price FROM "ModelPrice" price ORDER BY model),
  ARRAY(SELECT (id, email, addresses) FROM "User" ORDER BY id),
  ARRAY(SELECT ("address", "primaryAddress") FROM "Correspondent" ORDER BY address)))`;

/** The tables whose triggers keep a `WriteStamp`. A migration adds the triggers. */
export const STAMPED_TABLES = [
  ...(["Series", "Posting", "Review", "CostEntry", "Finding", "Cluster", "Reveal", "KnownCommit"] as const),
  ...(["Candidate", "CandidateVerdict", "Submission", "TestRun", "DraftRun"] as const),
];
type StampedTable = (typeof STAMPED_TABLES)[number];

/** Changes whenever a row of these tables is added, changed or removed. */
function versionOf(tables: StampedTable[], ...others: Prisma.Sql[]): Prisma.Sql {
  const stamps = Prisma.sql`md5(ARRAY(SELECT stamp FROM "WriteStamp" WHERE "table" = ${anyText(tables)} ORDER BY id)::text)`;
  return Prisma.sql`
    SELECT concat(${Prisma.join([stamps, ...others])}, '|', (SELECT value FROM "Setting" WHERE key = ${WITHDRAWAL_KEY})) AS version`;
}

// Mail and patches are left out, because threading them rewrites their posting.
const COST_TABLES: StampedTable[] = ["Series", "Posting", "Review", "CostEntry"];

/** A source on a schedule makes the mail live, and only that matters of it. */
export const COST_VERSION = versionOf(
  COST_TABLES,
  COSTING_VERSION,
  Prisma.sql`(SELECT count(*) FROM public."Source" WHERE "intervalMinutes" IS NOT NULL)`,
);

/** A verdict rewrites its finding. */
export const FINDING_VERSION = versionOf(["Posting", "CostEntry", "Finding"], COSTING_VERSION);

export const CANDIDATE_VERSION = versionOf(
  [...COST_TABLES, "Candidate", "CandidateVerdict", "Submission", "TestRun", "DraftRun"],
  COSTING_VERSION,
  Prisma.sql`(SELECT sum("clusterId") FROM "Candidate" JOIN public."Bug" b ON b.id = "bugId")`,
  Prisma.sql`EXISTS (SELECT FROM public."Bug" WHERE NOT "isSample")`,
);

/** New evidence rewrites its cluster. */
export const LIFETIME_VERSION = versionOf(["Cluster", "Reveal", "KnownCommit"]);
