import type { Metrics } from "@/lib/desk-check/measurement";
import type { Range } from "@/lib/desk-check/price";
import { rowsOf } from "../bulk";
import { type Outcome, Prisma, type Queryable } from "../client";
import { read } from "../read";

type Unchecked = { gatesVersion: number; withTree: boolean; among?: number[]; limit: number };

export type UncheckedPosting = { id: number; contentHash: string; lines: number };

/** Postings whose desk check is missing or out of date, newest first. */
export function uncheckedPostings(
  db: Queryable,
  { gatesVersion, withTree, among, limit }: Unchecked,
): Promise<UncheckedPosting[]> {
  return read<UncheckedPosting>(db)`
    SELECT p.id, p."contentHash", p.insertions + p.deletions AS lines
    FROM "Posting" p LEFT JOIN "DeskCheck" c ON c."postingId" = p.id
    WHERE (c."contentHash" IS DISTINCT FROM p."contentHash" OR c."gatesVersion" < ${gatesVersion}
        OR (${withTree} AND c."treeFiles" IS NULL))
      ${among ? Prisma.sql`AND p.id = ANY(${among}::int[])` : Prisma.empty}
    ORDER BY p."postedAt" DESC LIMIT ${limit}`;
}

/** Threading may have folded a posting into another meanwhile. */
export async function storeDeskChecks(db: Queryable, rows: Record<string, unknown>[]): Promise<void> {
  await db.$executeRaw`
    INSERT INTO "DeskCheck" AS stored ("postingId", "contentHash", "gatesVersion", metrics, measurements, "treeFiles", problem, "checkedAt")
    SELECT p.id, made."contentHash", "gatesVersion", COALESCE(metrics, 'null'), COALESCE(measurements, 'null'), "treeFiles", problem, "checkedAt"
    FROM ${rowsOf("DeskCheck", rows)} AS made JOIN "Posting" p ON p.id = "postingId" ORDER BY p.id FOR KEY SHARE OF p
    ON CONFLICT ("postingId") DO UPDATE SET ("postingId", "contentHash", "gatesVersion", metrics, measurements, "treeFiles", problem, "checkedAt") = ROW(EXCLUDED.*)`;
}

export type PostingFigures = {
  id: number;
  seriesId: number;
  title: string;
  version: number;
  postedAt: Date;
  state: Outcome;
  subsystems: string[];
  /** Null until it is checked, and when it could not be. */
  metrics: Metrics | null;
  overruled: string[];
  /** When the latest lower version was posted. */
  previousAt: Date | null;
};

/** All that a result follows from, without the evidence. Newest first. */
export function postingFigures(
  db: Queryable,
  of: { ids: number[] } | { subsystem: string },
): Promise<PostingFigures[]> {
  return read<PostingFigures>(db)`
    SELECT p.id, p."seriesId", p.title, p.version, p."postedAt", p.state::text, p.subsystems, c.metrics,
      ARRAY(SELECT gate FROM "GateOverrule" WHERE "postingId" = p.id AND "withdrawnAt" IS NULL) AS overruled,
      (SELECT max("postedAt") FROM "Posting"
        WHERE "seriesId" = p."seriesId" AND version < p.version AND "postedAt" <= p."postedAt") AS "previousAt"
    FROM "Posting" p LEFT JOIN "DeskCheck" c ON c."postingId" = p.id AND c."contentHash" = p."contentHash"
    WHERE ${"ids" in of ? Prisma.sql`p.id = ANY(${of.ids}::int[])` : Prisma.sql`${of.subsystem} = ANY(p.subsystems)`}
    ORDER BY p."postedAt" DESC, p.id`;
}

export function postingsBySubsystem(db: Queryable): Promise<{ subsystem: string; postings: number }[]> {
  return db.$queryRaw`
    SELECT subsystem, count(*)::int AS postings FROM "Posting", unnest(subsystems) AS subsystem GROUP BY 1 ORDER BY 1`;
}

/** A price follows how the list reviews now. */
const LATEST_PRECEDENTS = 500;

export type ReviewedPosting = { id: number; seriesId: number; lines: number };

/** Other series' whole postings that have logged review minutes, or review mail and time enough for it. */
export function reviewedPostings(
  db: Queryable,
  postingId: number,
  sizes: Range,
  settledBy: Date,
): Promise<ReviewedPosting[]> {
  const own = Prisma.sql`"Series" WHERE id = (SELECT "seriesId" FROM "Posting" WHERE id = ${postingId})`;
  return read<ReviewedPosting>(db)`
    SELECT id, "seriesId", insertions + deletions AS lines FROM "Posting" p
    WHERE insertions + deletions BETWEEN ${sizes.low}::float8 AND ${sizes.high}::float8
      AND complete AND kind <> 'pull_request' AND "seriesId" <> (SELECT id FROM ${own})
      AND "seriesId" IN (SELECT id FROM "Series" WHERE "isSample") = (SELECT "isSample" FROM ${own})
      AND (("postedAt" <= ${settledBy}::timestamptz AND "replyCount" > 0 AND ("reviewedPatches" <> '{}'
          OR (SELECT count(*) > 0 FROM "Message" WHERE "postingId" = p.id AND sender = 'reviewer')))
        OR (SELECT count(minutes) > 0 FROM "CostEntry" WHERE "postingId" = p.id AND activity = 'review'))
    ORDER BY "lastActivityAt" DESC LIMIT ${LATEST_PRECEDENTS}`;
}
