import type { SoughtPatch } from "@/lib/fates/commit-match";
import { Prisma, type Queryable } from "../client";

export type StoredSought = SoughtPatch & { id: number; postingId: number };

/** Every real patch, without its text. */
export function soughtPatches(db: Queryable): Promise<StoredSought[]> {
  return db.$queryRaw`
    SELECT patch.id, "postingId", "messageId", number, patch.title, patch."authorName", patch."authorAddress", "diffHash", paths, "postedAt"
    FROM "Patch" patch JOIN "Posting" posting ON posting.id = "postingId" JOIN "Series" series ON series.id = posting."seriesId"
    WHERE NOT series."isSample" ORDER BY "postingId", number`;
}

const CAUSES = Prisma.sql`
  UNION SELECT "commitHash" FROM "Evidence" WHERE kind = 'cause' AND basis <> 'bisection'
  UNION SELECT unnest(fixes) FROM "Sighting"
    WHERE kind = 'commit' AND (about IS NOT NULL OR "hashKey" IN (SELECT left("fixHash", 7) FROM "Cluster"))
  UNION SELECT (regexp_matches("commitMessage", '^Fixes: ([0-9a-f]{7,40})', 'gn'))[1] FROM "Patch" WHERE fate = 'merged'`;

/** The commits that something here names as a fix, or as a fix's cause, and whether a tree was searched for each. */
export function namedCommits(
  db: Queryable,
  treeId: number,
  withCauses: boolean,
): Promise<{ mention: string; isAsked: boolean }[]> {
  return db.$queryRaw`
    SELECT mention, mention IN (SELECT mention FROM "TreeQuestion" WHERE "treeId" = ${treeId}) AS "isAsked" FROM (
      SELECT COALESCE("commitHash", "commitTitle") AS mention FROM "Evidence" WHERE kind = 'fix' AND NOT (source = 'series' AND basis = 'posted')
      UNION SELECT COALESCE("fixHash", "fixTitle") FROM "Cluster" WHERE status = 'fixed'
      UNION SELECT "commitHash" FROM "Patch"
      ${withCauses ? CAUSES : Prisma.empty}
    ) named WHERE mention <> ''`;
}

/** Changes when a patch, a fix or a hash that a tree should be searched for may have arrived. */
export async function soughtRevision(db: Queryable): Promise<string> {
  const [row] = await db.$queryRaw<{ revision: string }[]>`
    SELECT concat_ws(' ', (SELECT max(id) FROM "Patch"), (SELECT max(id) FROM "Evidence"), (SELECT max(id) FROM "Decision"),
      (SELECT max(id) FROM "Sighting"), EXISTS (SELECT FROM "Posting" WHERE pending)) AS revision`;
  return row?.revision ?? "";
}

export async function saveReleases(db: Queryable, treeId: number, releases: Map<string, string>): Promise<void> {
  await db.$executeRaw`
    UPDATE "Sighting" SET release = given.release
    FROM unnest(${[...releases.keys()]}::text[], ${[...releases.values()]}::text[]) AS given(hash, release)
    WHERE "treeId" = ${treeId} AND "Sighting".hash = given.hash`;
}
