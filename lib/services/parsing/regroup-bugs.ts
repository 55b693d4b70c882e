import { groupBy } from "@/lib/collections";
import { alternativeTitles } from "@/lib/crash/classify-title";
import type { Database, Queryable } from "@/lib/db/client";
import { type ReportGroup, reportGroups } from "@/lib/db/queries/reparse";
import { chooseBug } from "@/lib/identity/choose-bug";
import { isOutsideKey, titleKeys } from "@/lib/identity/match-keys";
import { numberedTitle, readTitle } from "@/lib/identity/title";
import { BugPlacer, type TitledPlacement } from "@/lib/services/identity/bug-placer";
import { changingIdentity, refreshBugs } from "@/lib/services/identity/refresh";
import { type Move, moveReports } from "@/lib/services/identity/rehome-reports";

// After reports have new titles. It goes by what is stored alone, so that a run that was cut off can be repeated.

const BATCH = { bugs: 300, changedBugs: 10 };

type CheckedBug = {
  id: number;
  baseTitle: string;
  altTitles: string[];
  matchKeys: string[];
  isSample: boolean;
  circleId: number | null;
  hasOutsideId: boolean;
  /** A decision in force names it. The person decided about these very reports, so none of them moves. */
  isDecided: boolean;
};

type Outcome = { moved: number; renamedBugs: number };

async function loadBugs(tx: Queryable, afterId: number): Promise<CheckedBug[]> {
  const bugs = await tx.bug.findMany({
    where: { id: { gt: afterId }, absorbedById: null },
    select: {
      id: true,
      baseTitle: true,
      altTitles: true,
      matchKeys: true,
      isSample: true,
      circleId: true,
      outsideIds: { select: { id: true } },
      decisions: { where: { decision: { undoneBy: null, kind: { not: "undo" } } }, select: { decisionId: true } },
    },
    orderBy: { id: "asc" },
    take: BATCH.bugs,
  });
  return bugs.map(({ outsideIds, decisions, ...bug }) => {
    return { ...bug, hasOutsideId: outsideIds.length > 0, isDecided: decisions.length > 0 };
  });
}

function ownKeysOf(group: ReportGroup): string[] {
  return group.matchKeys.filter((key) => !isOutsideKey(key));
}

/** The groups that no chain of shared keys ties to the given keys. */
function strayGroups(groups: ReportGroup[], keys: string[]): ReportGroup[] {
  const tied = groups.filter((group) => group.matchKeys.some((key) => keys.includes(key)));
  const rest = groups.filter((group) => !tied.includes(group));
  return tied.length === 0 ? rest : strayGroups(rest, tied.flatMap(ownKeysOf));
}

function placementOf(group: ReportGroup): TitledPlacement {
  return { title: readTitle(group.title), matchKeys: group.matchKeys, seenAt: group.firstSeenAt };
}

/** Bugs that are not yet regrouped still carry the keys of their strays, so those count only by their own titles. */
async function placerOutside(tx: Queryable, bug: CheckedBug, groups: ReportGroup[]): Promise<BugPlacer> {
  const placer = await BugPlacer.load(tx, groups.map(placementOf), bug);
  for (const known of placer.known) {
    if (known.id === bug.id) known.matchKeys = [];
    else if (known.id > bug.id) {
      const own = titleKeys([known.baseTitle, ...alternativeTitles(known.baseTitle)]);
      const isNamesake = groups.some((group) => group.title === known.baseTitle);
      known.matchKeys = known.matchKeys.filter((key) => isNamesake || own.includes(key));
    }
  }
  return placer;
}

async function rename(tx: Queryable, bug: CheckedBug, group: ReportGroup, placer: BugPlacer): Promise<void> {
  const namesakes = placer.known.filter(
    (other) => other.baseTitle === group.title && other.matchKeys.some((key) => group.matchKeys.includes(key)),
  );
  const sequence = Math.max(0, ...namesakes.map((other) => other.sequence)) + 1;
  await tx.bug.update({ where: { id: bug.id }, data: numberedTitle(group.title, sequence) });
  await refreshBugs(tx, [bug.id]);
}

async function moveAway(tx: Queryable, bug: CheckedBug, strays: ReportGroup[], placer: BugPlacer): Promise<number> {
  const moves: Move[] = [];
  for (const group of strays) {
    const newHomeId = await placer.place(placementOf(group));
    for (const id of group.reportIds) moves.push({ id, bugId: bug.id, homeBugId: bug.id, newHomeId });
  }
  await placer.save();
  await moveReports(tx, moves);
  return moves.length;
}

async function regroup(tx: Queryable, bug: CheckedBug, groups: ReportGroup[]): Promise<Outcome> {
  const anchors = groups.filter((group) => (bug.hasOutsideId ? !group.isPlacedByTitle : group.title === bug.baseTitle));
  const stated = bug.hasOutsideId
    ? [
        ...titleKeys([bug.baseTitle, ...bug.altTitles, ...alternativeTitles(bug.baseTitle)]),
        ...bug.matchKeys.filter(isOutsideKey),
      ]
    : [];
  const movableApartFrom = (keys: string[]): ReportGroup[] =>
    bug.isDecided ? [] : strayGroups(groups, keys).filter((group) => group.isPlacedByTitle);
  const heir = bug.hasOutsideId || anchors.length > 0 ? undefined : groups[0];
  let strays = movableApartFrom([...stated, ...(heir ? [heir] : anchors).flatMap(ownKeysOf)]);
  if (!heir && strays.length === 0) return { moved: 0, renamedBugs: 0 };

  const placer = await placerOutside(tx, bug, groups);
  // A bug whose title no report has any longer takes its oldest one's, unless another bug already stands for that.
  const keepsItsReports = heir && (bug.isDecided || !chooseBug(placer.known, placementOf(heir)));
  if (keepsItsReports) await rename(tx, bug, heir, placer);
  else if (heir) strays = groups.toReversed();
  return { moved: await moveAway(tx, bug, strays, placer), renamedBugs: keepsItsReports ? 1 : 0 };
}

/** Renames the next few bugs, or moves their reports, as the reports' titles now demand. Null after the last bug. */
export function regroupBugs(db: Database, afterId: number): Promise<(Outcome & { lastId: number }) | null> {
  return changingIdentity(db, async (tx) => {
    const bugs = await loadBugs(tx, afterId);
    if (bugs.length === 0) return null;
    const groups = groupBy(
      await reportGroups(
        tx,
        bugs.map((bug) => bug.id),
      ),
      (group) => group.bugId,
    );
    const total = { moved: 0, renamedBugs: 0, lastId: afterId };
    let changedBugs = 0;
    for (const bug of bugs) {
      const { moved, renamedBugs } = await regroup(tx, bug, groups.get(bug.id) ?? []);
      total.moved += moved;
      total.renamedBugs += renamedBugs;
      total.lastId = bug.id;
      changedBugs += renamedBugs;
      // A move may have put reports into a bug further on, whose groups are then out of date.
      if (moved > 0 || changedBugs === BATCH.changedBugs) break;
    }
    return total;
  });
}
