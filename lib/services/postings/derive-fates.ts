import { groupBy, isPresent, unique } from "@/lib/collections";
import { insertRows, rowsOf, updateRows } from "@/lib/db/bulk";
import type { Queryable } from "@/lib/db/client";
import type { PostingWithEvidence } from "@/lib/db/queries/series";
import {
  postedParts,
  type SightingKeys,
  type StoredPart,
  type StoredSighting,
  sightingsByKeys,
} from "@/lib/db/queries/sightings";
import { authorKey, titleKey } from "@/lib/fates/likeness";
import { REWORDED_WITHIN_MS } from "@/lib/fates/match";
import { deriveFates, type SeriesFate, titlesBySender, type Version } from "@/lib/fates/series-fate";
import type { VersionFacts } from "@/lib/series/version-evidence";

export type StoredFate = SeriesFate<StoredPart, StoredSighting>;

/** Those that may be of these patches, and then those under the other titles and hashes that the first ones give. */
async function loadSightings(tx: Queryable, parts: StoredPart[]): Promise<StoredSighting[]> {
  const titleKeys = new Set(parts.map(({ title }) => titleKey(title)));
  const found = new Map<number, StoredSighting>();
  const load = async (keys: SightingKeys): Promise<void> => {
    if (Object.values(keys).every((list) => list.length === 0)) return;
    for (const sighting of await sightingsByKeys(tx, keys)) found.set(sighting.id, sighting);
  };
  const loadOtherTitles = (): Promise<void> => {
    const others = unique([...found.values()].flatMap(({ titleKey: key }) => (key && !titleKeys.has(key) ? key : [])));
    for (const key of others) titleKeys.add(key);
    return load({ titleKey: others });
  };
  await load({
    about: parts.map(({ messageId }) => messageId),
    diffHash: unique(parts.map(({ diffHash }) => diffHash).filter(isPresent)),
    titleKey: [...titleKeys],
    authors: [...groupBy(parts, (part) => authorKey(part))].map(([key, own]) => {
      const times = own.map(({ postedAt }) => +postedAt);
      return { key, from: new Date(Math.min(...times)), until: new Date(Math.max(...times) + REWORDED_WITHIN_MS) };
    }),
  });
  await loadOtherTitles();
  await load({ hashKey: unique([...found.values()].flatMap(({ hashKey }) => hashKey ?? [])) });
  await loadOtherTitles();
  // Sightings that are alike in all that counts must still come in one order, whichever look-up found them.
  return [...found.values()].sort(
    (a, b) => Number(a.contentHash > b.contentHash) - Number(a.contentHash < b.contentHash),
  );
}

async function loadTitles(tx: Queryable, postings: PostingWithEvidence[]): Promise<Map<string, Set<string>>> {
  const authorAddress = { in: unique(postings.map((posting) => posting.authorAddress)) };
  const sent = await tx.posting.findMany({
    where: { authorAddress, kind: "patches", circleId: postings[0]?.circleId },
    select: { versionFacts: true },
  });
  return titlesBySender(sent.map(({ versionFacts }) => versionFacts as VersionFacts));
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
    await loadTitles(tx, allSeries.flat()),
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
