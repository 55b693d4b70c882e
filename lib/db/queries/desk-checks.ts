import type { Metrics } from "@/lib/desk-check/measurement";
import { type Outcome, Prisma, type Queryable } from "../client";

type Unchecked = { gatesVersion: number; withTree: boolean; among?: number[]; limit: number };

/** Postings whose desk check is missing or out of date, newest first. */
export function uncheckedPostings(
  db: Queryable,
  { gatesVersion, withTree, among, limit }: Unchecked,
): Promise<{ id: number; lines: number }[]> {
  return db.$queryRaw`
    SELECT p.id, p.insertions + p.deletions AS lines
    FROM "Posting" p LEFT JOIN "DeskCheck" c ON c."postingId" = p.id
    WHERE (c."contentHash" IS DISTINCT FROM p."contentHash" OR c."gatesVersion" < ${gatesVersion}
        OR (${withTree} AND c."treeFiles" IS NULL))
      ${among ? Prisma.sql`AND p.id = ANY(${among}::int[])` : Prisma.empty}
    ORDER BY p."postedAt" DESC LIMIT ${limit}`;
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

/** All that a verdict follows from, without the evidence. Newest first. */
export function postingFigures(
  db: Queryable,
  of: { ids: number[] } | { subsystem: string },
): Promise<PostingFigures[]> {
  return db.$queryRaw`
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

export type ReviewedPosting = {
  id: number;
  lines: number;
  patches: number;
  version: number;
  seriesId: number;
  isSample: boolean;
  postedAt: Date;
  hasMinutes: boolean;
};

/** Whole postings with logged review minutes or with review mail. Newest first. */
export function reviewedPostings(db: Queryable): Promise<ReviewedPosting[]> {
  return db.$queryRaw`
    SELECT p.id, p."seriesId", p.insertions + p.deletions AS lines, p."patchCount" AS patches, p.version,
      s."isSample", p."postedAt", logged.id IS NOT NULL AS "hasMinutes"
    FROM "Posting" p JOIN "Series" s ON s.id = p."seriesId" LEFT JOIN (
      SELECT DISTINCT "postingId" AS id FROM "CostEntry" WHERE activity = 'review' AND minutes IS NOT NULL
    ) AS logged ON logged.id = p.id
    WHERE p.complete AND s.kind <> 'pull_request' AND (logged.id IS NOT NULL OR p.id IN (SELECT "postingId" FROM "Message" WHERE sender = 'reviewer'))
    ORDER BY p."postedAt" DESC, p.id`;
}
