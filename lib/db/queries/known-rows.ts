import type { Queryable } from "../client";

// What is stored already of an import's batch. Prisma's own look-ups would cost more than the parser does.

export type LogId = { id: number; sha256: string };

export function findLogs(db: Queryable, hashes: string[]): Promise<LogId[]> {
  return db.$queryRaw`
    SELECT log.* FROM unnest(${hashes}::text[]) AS wanted(hash),
    LATERAL (SELECT id, sha256 FROM "Log" WHERE sha256 = wanted.hash OFFSET 0) AS log`;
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
