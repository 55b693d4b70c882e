import { unique } from "@/lib/collections";
import type { Queryable } from "@/lib/db/client";
import type { StoredSighting } from "@/lib/db/queries/sightings";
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
  const near = await db.sighting.findMany({
    where: { OR: [{ hashKey: start }, { hash: { gte: start, lte: `${start}g` } }] },
    take: MOST_SIGHTINGS,
  });
  const named = (near as StoredSighting[]).filter((sighting) => hasHash(sighting, hash));
  const matchedBy = { not: "revert" };
  const patches = await db.postingSighting.findMany({
    where: { sightingId: { in: named.map(({ id }) => id) }, matchedBy },
    take: MOST_SIGHTINGS,
  });
  const sameChange = await db.postingSighting.findMany({
    where: { OR: patches.slice(0, 50).map(({ postingId, patchNumber }) => ({ postingId, patchNumber })), matchedBy },
    select: { sightingId: true },
  });
  const others = (await db.sighting.findMany({
    where: { id: { in: sameChange.map(({ sightingId }) => sightingId) } },
  })) as StoredSighting[];
  return {
    postingIds: unique(patches.map(({ postingId }) => postingId)),
    hashes: unique(
      [...named, ...others].filter(showsTaken).flatMap((one) => [one.hash ?? [], one.upstreamHash ?? []].flat()),
    ),
  };
}
