import { unique } from "@/lib/collections";
import { Prisma, type Queryable } from "@/lib/db/client";
import type { StoredSighting } from "@/lib/db/queries/sightings";
import { anyId, read } from "@/lib/db/read";
import { hasHash } from "@/lib/fates/named-fix";
import { showsTaken } from "@/lib/fates/sighting";

const PASTED_HASH = /^(?:fixes:\s*|commit:?\s+|\[ ?upstream commit\s+|https?:\/\/\S*[/=])?([0-9a-f]{7,64})(?:\s.*)?$/i;
const MOST_SIGHTINGS = 500;

/** `hashes` are all that the change has had: in a maintainer's tree, in mainline and as backports. */
export type FoundChange = { postingIds: number[]; hashes: string[] };

/** The change that a commit is, from its hash as it is pasted: bare, in a Fixes: line or in a link. */
export async function findByHash(db: Queryable, text: string): Promise<FoundChange> {
  const hash = PASTED_HASH.exec(text.trim())?.[1]?.toLowerCase();
  if (!hash) return { postingIds: [], hashes: [] };
  const start = hash.slice(0, 7);
  const near = await read<StoredSighting>(db)`
    SELECT * FROM "Sighting" WHERE "hashKey" = ${start} OR hash BETWEEN ${start} AND ${`${start}g`} LIMIT ${MOST_SIGHTINGS}`;
  const named = near.filter((sighting) => hasHash(sighting, hash));
  const matched = Prisma.sql`
    SELECT "postingId", "patchNumber" FROM "PostingSighting" WHERE "sightingId" = ${anyId(named.map(({ id }) => id))} AND "matchedBy" <> 'revert'`;
  const [patches, others] = await Promise.all([
    read<{ postingId: number }>(db)`${matched} LIMIT ${MOST_SIGHTINGS}`,
    read<StoredSighting>(db)`
      SELECT s.* FROM (${matched} LIMIT 50) AS patch JOIN "PostingSighting" USING ("postingId", "patchNumber")
      JOIN "Sighting" s ON s.id = "sightingId" WHERE "matchedBy" <> 'revert'`,
  ]);
  return {
    postingIds: unique(patches.map(({ postingId }) => postingId)),
    hashes: unique(
      [...named, ...others].filter(showsTaken).flatMap((one) => [one.hash ?? [], one.upstreamHash ?? []].flat()),
    ),
  };
}
