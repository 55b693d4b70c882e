import type { PostedPatch } from "@/lib/fates/change";
import type { SightingKind } from "@/lib/fates/sighting";
import type { Queryable, Sighting } from "../client";
import { read } from "../read";

/** It is as private as the mail or the bug that it came from. */
export type StoredSighting = Omit<Sighting, "kind"> & { kind: SightingKind; circleId: number | null };

/** `id` is null for a cover letter, and for a patch that only a tracker has named. */
export type StoredPart = PostedPatch & { id: number | null; postingId: number };

/** An author's sightings are wanted only for some time. */
export type SightingKeys = Partial<Record<"about" | "diffHash" | "titleKey" | "hashKey", string[]>> & {
  authors?: { key: string; from: Date; until: Date }[];
};

export function sightingsByKeys(db: Queryable, keys: SightingKeys): Promise<StoredSighting[]> {
  const { about = [], diffHash = [], titleKey = [], authors = [], hashKey = [] } = keys;
  return read<StoredSighting>(db)`
    SELECT s.*, COALESCE((SELECT "circleId" FROM "Message" WHERE "messageId" = s."mailId"),
      (SELECT "circleId" FROM "Evidence" e JOIN "Bug" bug ON bug.id = e."bugId" WHERE e.id = s."evidenceId")) AS "circleId"
    FROM "Sighting" s WHERE id IN (
      SELECT id FROM "Sighting" WHERE about = ANY(${about}::text[])
      UNION ALL SELECT id FROM "Sighting" WHERE "diffHash" = ANY(${diffHash}::text[])
      UNION ALL SELECT id FROM "Sighting" WHERE "titleKey" = ANY(${titleKey}::text[])
      UNION ALL SELECT id FROM json_to_recordset(${JSON.stringify(authors)}::json) AS author(key text, "from" timestamptz, until timestamptz),
        LATERAL (SELECT id FROM "Sighting" WHERE "authorKey" = key AND at BETWEEN "from" AND until OFFSET 0) AS own
      UNION ALL SELECT id FROM "Sighting" WHERE "hashKey" = ANY(${hashKey}::text[])
    )`;
}

/** The postings' cover letters, which have the number 0, and their patches, in order and without their text. */
export function postedParts(db: Queryable, postingIds: number[]): Promise<StoredPart[]> {
  return db.$queryRaw`
    SELECT p.id, m."postingId", m."messageId", COALESCE(m."patchNumber", 0) AS number, p."diffHash", posting."postedAt",
      COALESCE(p.title, m.summary -> 'subject' ->> 'title') AS title,
      COALESCE(p."authorName", m."fromName") AS "authorName", COALESCE(p."authorAddress", m."fromAddress") AS "authorAddress"
    FROM "Posting" posting JOIN "Message" m ON m."postingId" = posting.id AND m.role IN ('cover', 'patch')
    LEFT JOIN "Patch" p ON p."messageId" = m."messageId"
    WHERE posting.id = ANY(${postingIds}::int[]) ORDER BY number`;
}

/** Has every posting that these sightings are of, or may be of, derived again. */
export async function markSightedPostings(
  db: Queryable,
  sightingIds: number[],
  rewordedWithinMs: number,
): Promise<void> {
  if (sightingIds.length === 0) return;
  await db.$executeRaw`
    WITH changed AS MATERIALIZED (SELECT * FROM "Sighting" WHERE id = ANY(${sightingIds}::int[])),
    kin AS (
      SELECT id FROM changed
      UNION SELECT id FROM "Sighting" WHERE "titleKey" = ANY(ARRAY(SELECT DISTINCT "titleKey" FROM changed))
      UNION SELECT id FROM "Sighting" WHERE "hashKey" = ANY(ARRAY(SELECT DISTINCT "hashKey" FROM changed))),
    authors AS (SELECT "authorKey", min(at) AS first, max(at) AS last FROM changed WHERE "authorKey" IS NOT NULL GROUP BY 1)
    UPDATE "Posting" SET pending = true WHERE NOT pending AND id = ANY(ARRAY(
      SELECT "postingId" FROM "Message" WHERE "messageId" = ANY(ARRAY(SELECT about FROM changed))
      UNION SELECT "postingId" FROM "Patch" WHERE "diffHash" = ANY(ARRAY(SELECT "diffHash" FROM changed))
      UNION SELECT "postingId" FROM "Patch" WHERE "titleKey" = ANY(ARRAY(SELECT DISTINCT "titleKey" FROM changed))
      UNION SELECT "postingId" FROM "PostingSighting" WHERE "sightingId" = ANY(ARRAY(SELECT id FROM kin))
      UNION SELECT posting.id FROM authors JOIN "Patch" patch USING ("authorKey") JOIN "Posting" posting ON posting.id = patch."postingId"
        WHERE posting."postedAt" BETWEEN first - ${rewordedWithinMs}::float8 * interval '1 millisecond' AND last))`;
}

type CommitForBug = { bugId: number; circleId: number | null; commitHash: string; commitTitle: string; at: Date };

/** The commits that say they fix one of these bugs. */
export function commitsNamingBugs(db: Queryable, bugIds: number[]): Promise<CommitForBug[]> {
  return db.$queryRaw`
    SELECT DISTINCT o."bugId", (SELECT "circleId" FROM "Bug" WHERE id = o."bugId"),
      COALESCE("upstreamHash", hash) AS "commitHash", title AS "commitTitle", at
    FROM "OutsideId" o, LATERAL (SELECT * FROM "Sighting" WHERE "syzbotIds" @> ARRAY[o.id] OFFSET 0) sighting
    WHERE EXISTS (SELECT FROM "Tree") AND o."bugId" = ANY(${bugIds}::int[])`;
}

/** The bugs with these outside ids, and those whose fix has one of these keys and rests on sightings, or could. */
export async function bugsAwaitingCommits(
  db: Queryable,
  commitKeys: string[],
  outsideIds: string[],
): Promise<number[]> {
  const rows = await db.$queryRaw<{ bugId: number }[]>`
    SELECT "bugId" FROM "Evidence", unnest("commitKeys") AS key
    WHERE kind = 'fix' AND source <> 'series' AND basis IN ('command', 'posted', 'sighted') AND key IN (SELECT unnest(${commitKeys}::text[]))
    UNION SELECT "bugId" FROM "OutsideId" WHERE id = ANY(${outsideIds}::text[])`;
  return rows.map(({ bugId }) => bugId);
}
