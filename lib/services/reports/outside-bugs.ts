import { isDeepStrictEqual } from "node:util";
import { earliest, latest, unique } from "@/lib/collections";
import { insertRows, reserveIds, updateRows } from "@/lib/db/bulk";
import type { Queryable } from "@/lib/db/client";
import { bugsWithOutsideIds } from "@/lib/db/queries/known-rows";
import { betterTitle, type TitleClaim } from "@/lib/identity/title";
import type { Absorption } from "@/lib/services/identity/absorb-bug";
import type { Realm } from "@/lib/services/identity/refresh";
import type { Entry } from "./prepare-record";

type StatedBug = TitleClaim & {
  id: number;
  altTitles: string[];
  statedFirstSeenAt: Date | null;
  statedLastSeenAt: Date | null;
};

export type Placed = {
  entry: Entry;
  bugId: number;
  isNew: boolean;
  /** It brought more than reports in new logs. */
  changesBug: boolean;
  /** Other bugs that it shows to be the same one. */
  absorbs: Absorption[];
};

export const outsideKey = ({ source, id }: { source: string; id: string }): string => `${source}:${id}`;

/** Ranks before whichever id came first. */
const CURRENT = -1;

function statedColumns(bug: StatedBug): StatedBug {
  const { id, title, baseTitle, sequence, titleIsProvisional, altTitles, statedFirstSeenAt, statedLastSeenAt } = bug;
  return { id, title, baseTitle, sequence, titleIsProvisional, altTitles, statedFirstSeenAt, statedLastSeenAt };
}

/** Adds what an entry says to a bug. The result is the same in any order of entries. */
function withEntry(bug: StatedBug, entry: Entry): StatedBug {
  const title = betterTitle(bug, entry.title);
  const trusted = [bug, entry.title].filter((claim) => !claim.titleIsProvisional).map((claim) => claim.baseTitle);
  return statedColumns({
    ...title,
    id: bug.id,
    altTitles: unique([...bug.altTitles, ...entry.altTitles, ...trusted])
      .filter((other) => other !== title.baseTitle)
      .sort(),
    statedFirstSeenAt: earliest([bug.statedFirstSeenAt, entry.firstSeenAt]),
    statedLastSeenAt: latest([bug.statedLastSeenAt, entry.lastSeenAt]),
  });
}

/** Finds, updates or creates the bug of each entry that has an outside id. */
export async function storeOutsideBugs(
  tx: Queryable,
  entries: Entry[],
  { isSample, circleId }: Realm,
): Promise<Placed[]> {
  if (entries.length === 0) return [];
  const known = await bugsWithOutsideIds(tx, unique(entries.flatMap((entry) => entry.outsideIds.map(({ id }) => id))));
  const bugIdOf = new Map(known.map((row) => [outsideKey({ source: row.source, id: row.outsideId }), row.id]));
  const bugs = new Map(known.map((row) => [row.id, statedColumns(row)]));
  const findBugId = (entry: Entry): number | undefined =>
    entry.outsideIds.map((id) => bugIdOf.get(outsideKey(id))).find(Boolean);
  const freshIds = await reserveIds(tx, "Bug", entries.filter((entry) => !findBugId(entry)).length);
  const created = new Set<number>();
  const changed = new Set<number>();
  const newOutsideIds: Record<string, unknown>[] = [];

  const placed = entries.map((entry): Placed => {
    const bugId = findBugId(entry) ?? (freshIds[created.size] as number);
    const before = bugs.get(bugId);
    const blank = { ...entry.title, id: bugId, altTitles: [], statedFirstSeenAt: null, statedLastSeenAt: null };
    const after = withEntry(before ?? blank, entry);
    bugs.set(bugId, after);
    if (!before) created.add(bugId);
    const twinIds = unique(entry.outsideIds.flatMap((id) => bugIdOf.get(outsideKey(id)) ?? [])).filter(
      (id) => id !== bugId,
    );
    for (const [key, id] of twinIds.length > 0 ? bugIdOf : []) if (twinIds.includes(id)) bugIdOf.set(key, bugId);
    const unseenIds = entry.outsideIds.filter((id) => !bugIdOf.has(outsideKey(id)));
    for (const id of unseenIds) {
      bugIdOf.set(outsideKey(id), bugId);
      newOutsideIds.push({
        id: id.id,
        source: id.source,
        bugId,
        rank: id.isCurrent ? CURRENT : entry.outsideIds.indexOf(id),
      });
    }
    const isNew = unseenIds.length + twinIds.length > 0 || !isDeepStrictEqual(before, after);
    if (isNew) changed.add(bugId);
    return { entry, bugId, isNew, changesBug: isNew, absorbs: twinIds.map((id) => ({ id, intoId: bugId })) };
  });

  const toWrite = [...bugs.values()].filter((bug) => changed.has(bug.id));
  const fresh = toWrite.filter((bug) => created.has(bug.id));
  await insertRows(
    tx,
    "Bug",
    fresh.map((bug) => ({ ...bug, clusterId: bug.id, isSample, circleId })),
  );
  await updateRows(
    tx,
    "Bug",
    toWrite.filter((bug) => !created.has(bug.id)),
  );
  await insertRows(tx, "OutsideId", newOutsideIds, "skip");
  const current = entries
    .flatMap((entry) => entry.outsideIds)
    .filter((id) => id.isCurrent)
    .map(({ id }) => id);
  if (current.length > 0) {
    await tx.outsideId.updateMany({
      where: { id: { in: current }, source: "syzbot", rank: { not: CURRENT } },
      data: { rank: CURRENT },
    });
  }
  return placed;
}
