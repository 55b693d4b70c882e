import type { Cluster, Queryable, SuggestionBasis } from "@/lib/db/client";
import { separatingDecisionId } from "@/lib/db/queries/suggestions";
import { encoderReasons } from "@/lib/encoder/reasons";
import { orNotFound } from "@/lib/errors";
import { type ClusterRef, requireCluster } from "@/lib/services/identity/find-cluster";
import { type AlignedStacks, alignCrashes } from "@/lib/suggestions/align";
import type { Reason } from "@/lib/suggestions/reasons";
import { type BugSighting, fixNoteOf, loadSightings, reasonsForBugs, sharedFixReasons } from "./describe-suggestions";
import { StoredIndex } from "./stored-index";

export type ComparedSide = {
  cluster: Cluster;
  /** The bug of that cluster whose report is shown. */
  bug: { id: number; title: string; reportId: number | null; kernelVersion: string | null };
};

export type Comparison = {
  /** The one that would become the duplicate. */
  left: ComparedSide;
  /** The one that would keep its title in a merge. */
  right: ComparedSide;
  /** Null until both have been indexed. */
  probability: number | null;
  basis: SuggestionBasis | null;
  reasons: Reason[];
  fixNote: string | null;
  stacks: AlignedStacks[];
  isOneCluster: boolean;
  /** The decision in force that keeps them apart. */
  separatedBy: { id: number; actorName: string; decidedAt: Date; reason: string | null } | null;
};

type Match = Pick<Comparison, "probability" | "basis"> & {
  bugIds: number[];
  sharedFix: string | null;
  rankerProbability: number | null;
};

const MOST_BUGS_SCORED = 50;

/** The pair of bugs that a suggestion names, else the bug on the right that is most like the left's lead. */
async function bestMatch(db: Queryable, left: ClusterRef, right: ClusterRef): Promise<Match> {
  const between = (a: ClusterRef, b: ClusterRef): object => ({ bugId: { in: a.bugIds }, otherBugId: { in: b.bugIds } });
  const suggestion = await db.suggestion.findFirst({
    where: { OR: [between(left, right), between(right, left)] },
    orderBy: [{ priority: "desc" }, { id: "desc" }],
  });
  if (suggestion) {
    const bugIds = [suggestion.bugId, suggestion.otherBugId];
    return { ...suggestion, bugIds: left.bugIds.includes(suggestion.bugId) ? bugIds : bugIds.toReversed() };
  }
  const index = await StoredIndex.open(db);
  const [signature] = await index.signaturesOf([left.leadBugId]);
  const proposed = right.bugIds.slice(0, MOST_BUGS_SCORED);
  const ranked = signature ? await index.rankBugs(signature.profile, { except: left.leadBugId, proposed }) : [];
  const best = ranked.find(({ bug }) => proposed.includes(bug));
  const bugIds = [left.leadBugId, best?.bug ?? right.leadBugId];
  return { bugIds, probability: best?.probability ?? null, rankerProbability: null, basis: null, sharedFix: null };
}

/** The one further along leads. A closed one never does, or its closing could end a bug that still crashes. */
const LEADING_STATUSES: Cluster["status"][] = ["fixed", "fix_pending", "open", "closed"];

function keepsItsTitle(one: Cluster, other: Cluster): boolean {
  const byStatus = LEADING_STATUSES.indexOf(one.status) - LEADING_STATUSES.indexOf(other.status);
  return (byStatus || +one.firstSeenAt - +other.firstSeenAt || one.id - other.id) < 0;
}

function sideOf({ bugIds: _, ...cluster }: ClusterRef, { id, title, reportId, crash }: BugSighting): ComparedSide {
  return { cluster, bug: { id, title, reportId, kernelVersion: crash?.kernelVersion ?? null } };
}

/** Any two clusters side by side, each named by any of its bugs. Two bugs of one cluster are compared as they are. */
export async function compareClusters(db: Queryable, id: number, otherId: number): Promise<Comparison> {
  const [first, second] = [await requireCluster(db, id), await requireCluster(db, otherId)];
  const isOneCluster = first.id === second.id;
  const narrowed = (cluster: ClusterRef, bugId: number): ClusterRef => ({
    ...cluster,
    leadBugId: bugId,
    bugIds: [bugId],
  });
  const [left, right] = keepsItsTitle(first, second) ? [second, first] : [first, second];
  const { bugIds, probability, rankerProbability, basis, sharedFix } = isOneCluster
    ? await bestMatch(db, narrowed(left, id), narrowed(right, otherId))
    : await bestMatch(db, left, right);
  const sightings = await loadSightings(db, bugIds);
  const sightingOf = (bugId = 0): BugSighting => orNotFound(sightings.get(bugId), `Bug ${bugId}`);
  const [ours, theirs] = [sightingOf(bugIds[0]), sightingOf(bugIds[1])];
  const decisionId = isOneCluster ? null : await separatingDecisionId(db, left.id, right.id);
  const select = { id: true, actorName: true, decidedAt: true, reason: true };
  return {
    left: sideOf(left, ours),
    right: sideOf(right, theirs),
    probability,
    basis,
    reasons: [
      ...sharedFixReasons({ basis: basis ?? "ranker", sharedFix }),
      ...encoderReasons({ probability, rankerProbability }),
      ...reasonsForBugs(ours, theirs),
    ],
    fixNote: fixNoteOf(left, right),
    stacks: alignCrashes(ours.crash, theirs.crash),
    isOneCluster,
    separatedBy: decisionId === null ? null : await db.decision.findUnique({ where: { id: decisionId }, select }),
  };
}
