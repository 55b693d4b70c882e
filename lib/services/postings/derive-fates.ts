import { groupBy, isPresent, unique } from "@/lib/collections";
import { insertRows, rowsOf, updateRows } from "@/lib/db/bulk";
import type { Queryable } from "@/lib/db/client";
import type { PostingWithEvidence } from "@/lib/db/queries/series";
import { postedParts, type StoredPart, type StoredSighting, sightingsByKeys } from "@/lib/db/queries/sightings";
import { authorKey, titleKey } from "@/lib/fates/likeness";
import { deriveFates, type SeriesFate, type Version } from "@/lib/fates/series-fate";

export type StoredFate = SeriesFate<StoredPart, StoredSighting>;

/** Those that may be of these patches, and then those under the other titles and hashes that the first ones give. */
async function loadSightings(tx: Queryable, parts: StoredPart[]): Promise<StoredSighting[]> {
  const titleKeys = new Set(parts.map(({ title }) => titleKey(title)));
  const direct = await sightingsByKeys(tx, {
    about: parts.map(({ messageId }) => messageId),
    diffHash: unique(parts.map(({ diffHash }) => diffHash).filter(isPresent)),
    titleKey: [...titleKeys],
    authorKey: unique(parts.map(authorKey)),
  });
  const found = new Map(direct.map((sighting) => [sighting.id, sighting]));
  const otherTitles = unique(direct.flatMap(({ titleKey: key }) => (key && !titleKeys.has(key) ? key : [])));
  for (const sighting of otherTitles.length > 0 ? await sightingsByKeys(tx, { titleKey: otherTitles }) : [])
    found.set(sighting.id, sighting);
  const hashKey = unique([...found.values()].flatMap((sighting) => sighting.hashKey ?? []));
  for (const sighting of hashKey.length > 0 ? await sightingsByKeys(tx, { hashKey }) : [])
    found.set(sighting.id, sighting);
  return [...found.values()];
}

function asVersion(posting: PostingWithEvidence, parts: StoredPart[]): Version<StoredPart> {
  const { rootMessageId, kind, postedAt, outcome, reviewedAt, overruledFate, overruledBy, overruledAt } = posting;
  const patches = parts.filter(({ number }) => number > 0);
  return {
    ...{ rootMessageId, kind, postedAt },
    sender: posting.authorAddress,
    superseded: posting.supersededAt !== null,
    patches: patches.length > 0 ? patches : parts,
    review: outcome && reviewedAt && { outcome, at: reviewedAt },
    overruled: overruledFate && overruledAt && { fate: overruledFate, actorName: overruledBy ?? "", at: overruledAt },
  };
}

async function saveMatches(
  tx: Queryable,
  postingIds: number[],
  patches: StoredFate["versions"][number]["patches"],
): Promise<void> {
  const rows = patches.flatMap(({ patch: { postingId, number }, matches }) =>
    matches.map(({ sighting, by }) => ({ postingId, patchNumber: number, sightingId: sighting.id, matchedBy: by })),
  );
  await tx.$executeRaw`
    DELETE FROM "PostingSighting" WHERE ("postingId", "patchNumber", "sightingId") IN (
      SELECT "postingId", "patchNumber", "sightingId" FROM (
        SELECT "postingId", "patchNumber", "sightingId", "matchedBy" FROM "PostingSighting" WHERE "postingId" = ANY(${postingIds}::int[])
        EXCEPT SELECT "postingId", "patchNumber", "sightingId", "matchedBy" FROM ${rowsOf("PostingSighting", rows)}) AS stale)`;
  await insertRows(tx, "PostingSighting", rows, "skip");
}

/** The fates of one circle's series, in their order. It stores each patch's own, and the sightings that it rests on. */
export async function deriveStoredFates(tx: Queryable, allSeries: PostingWithEvidence[][]): Promise<StoredFate[]> {
  const postingIds = allSeries.flat().map(({ id }) => id);
  const circleId = allSeries[0]?.[0]?.circleId ?? null;
  const parts = await postedParts(tx, postingIds);
  const partsOf = groupBy(parts, ({ postingId }) => postingId);
  const fates = deriveFates(
    allSeries.map((postings) => postings.map((posting) => asVersion(posting, partsOf.get(posting.id) ?? []))),
    (await loadSightings(tx, parts)).filter((sighting) => sighting.circleId === null || sighting.circleId === circleId),
  );
  const patches = fates.flatMap(({ versions }) => versions.flatMap((version) => version.patches));
  await updateRows(
    tx,
    "Patch",
    patches.flatMap(({ patch: { id }, fate, reason, at, stage, hash }) =>
      id === null ? [] : [{ id, fate, fateReason: reason, fateAt: at, stage, commitHash: hash }],
    ),
  );
  await saveMatches(tx, postingIds, patches);
  return fates;
}
