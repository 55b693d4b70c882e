import { groupBy } from "@/lib/collections";
import type { Database, Evidence, Outcome, Reveal } from "@/lib/db/client";
import { type ReportBunch, reportBunches } from "@/lib/db/queries/lineage";
import { openSuggestionsFor } from "@/lib/db/queries/suggestions";
import { evidenceInForce, isLandedFix } from "@/lib/identity/evidence";
import { spanInDays } from "@/lib/lineage/reveal";
import { fixedCommits, readTrailers } from "@/lib/series/trailers";
import { clusterMembers, type MemberBug } from "@/lib/services/clusters/members";
import type { ClusterRef } from "@/lib/services/identity/find-cluster";
import { readSetting } from "@/lib/services/settings";
import { onePerPair, QUEUE_PROBABILITY } from "@/lib/services/suggestions/describe-suggestions";
import { DAY_MS } from "@/lib/text/dates";
import { type CommitClaim, describeCommits, type LineageCommit } from "./commits";
import { TREE_CONSULTATION } from "./consult-tree";
import { type Recurrences, recurrencesOf } from "./recurrences";

export type LineageBug = {
  id: number;
  title: string;
  /** Null when it came without any date. */
  firstSeenAt: Date | null;
  reports: ReportBunch[];
  merged: { reason: string; at: Date | null; url: string | null } | null;
};

export type LineageCandidate = {
  seriesId: number;
  title: string;
  state: Outcome;
  versions: { postingId: number; version: number; postedAt: Date }[];
};

export type Lineage = Recurrences & {
  causes: LineageCommit[];
  reveal: Reveal | null;
  bugs: LineageBug[];
  candidates: LineageCandidate[];
  fixes: LineageCommit[];
  /** In days; null is unknown. */
  spans: { toFind: number | null; toFix: number | null; d1: number | null; d2: number | null };
  /** Set when no fix is known and nothing has been seen for long. That is not the same as fixed. */
  quietDays: number | null;
  /** Open clusters that this one's fix probably closes too. */
  mayAlsoClose: { id: number; title: string; probability: number }[];
  tree: { isConfigured: boolean; error: string | null };
};

export const GROWING_LINEAGE_LISTS = ["bugs", "candidates", "causes", "fixes", "recurrences", "mayAlsoClose"] as const;

const QUIET_AFTER_DAYS = 90;
const MOST_BUNCHES = 80;

async function lineageBugs(
  db: Database,
  cluster: ClusterRef,
  evidence: Evidence[],
  loadedMembers?: MemberBug[],
): Promise<LineageBug[]> {
  const seconds = Math.max(3600, (+cluster.lastSeenAt - +cluster.firstSeenAt) / 1000 / MOST_BUNCHES);
  const [members, bunches, merges, arrivals] = await Promise.all([
    loadedMembers ?? clusterMembers(db, cluster),
    reportBunches(db, cluster.bugIds, seconds),
    db.decisionBug.findMany({
      where: { bugId: { in: cluster.bugIds }, side: 1, decision: { kind: "same", undoneBy: null } },
      select: { bugId: true, decision: { select: { decidedAt: true } } },
      orderBy: { decisionId: "desc" },
    }),
    db.bug.findMany({ where: { id: { in: cluster.bugIds } }, select: { id: true, createdAt: true } }),
  ]);
  return members.map(({ id, title, firstSeenAt, isLead, joinedBy }) => {
    const decidedAt = merges.find(({ bugId }) => bugId === id)?.decision.decidedAt;
    const own = evidence.filter((fact) => fact.bugId === id);
    const fact = decidedAt ? undefined : (own.find(({ kind }) => kind === "dup") ?? own.find(isLandedFix));
    const at = decidedAt ?? fact?.statedAt ?? fact?.commitDate ?? null;
    const isUndated = arrivals.some((bug) => bug.id === id && +bug.createdAt === +firstSeenAt);
    return {
      id,
      title,
      firstSeenAt: isUndated ? null : firstSeenAt,
      reports: bunches.filter(({ bugId }) => bugId === id),
      merged: isLead || !joinedBy ? null : { reason: joinedBy, at, url: fact?.url ?? null },
    };
  });
}

async function candidatesWithCauses(
  db: Database,
  cluster: ClusterRef,
): Promise<{ candidates: LineageCandidate[]; causes: CommitClaim[] }> {
  const series = await db.series.findMany({
    where: { candidates: { some: { bugId: { in: cluster.bugIds } } } },
    select: {
      ...{ id: true, title: true, state: true, patchCount: true, latestPostingId: true },
      postings: { select: { id: true, version: true, postedAt: true }, orderBy: { position: "asc" } },
    },
    orderBy: [{ firstPostedAt: "asc" }, { id: "asc" }],
  });
  // In a longer series, a Fixes: line may be about another bug.
  const single = series.filter(({ patchCount }) => patchCount === 1).map(({ latestPostingId }) => latestPostingId);
  const patches = await db.patch.findMany({ where: { postingId: { in: single } }, select: { commitMessage: true } });
  return {
    candidates: series.map(({ id, title, state, postings }) => ({
      ...{ seriesId: id, title, state },
      versions: postings.map(({ id: postingId, ...posting }) => ({ postingId, ...posting })),
    })),
    causes: patches
      .flatMap(({ commitMessage }) => fixedCommits(readTrailers(commitMessage)))
      .map(({ hash, title }) => ({ commitHash: hash, commitTitle: title, basis: "candidate" })),
  };
}

async function mayAlsoClose(db: Database, cluster: ClusterRef): Promise<Lineage["mayAlsoClose"]> {
  if (cluster.status !== "fixed") return [];
  const likely = onePerPair(await openSuggestionsFor(db, cluster.bugIds))
    .filter(({ probability, basis }) => probability >= QUEUE_PROBABILITY || basis === "posted_fix")
    .map(({ clusterId, otherClusterId, probability }) => ({
      id: clusterId === cluster.id ? otherClusterId : clusterId,
      probability,
    }));
  const open = await db.cluster.findMany({
    where: { id: { in: likely.map(({ id }) => id) }, status: { in: ["open", "fix_pending"] } },
  });
  return likely.flatMap(({ id, probability }) =>
    open.filter((other) => other.id === id).map(({ title }) => ({ id, title, probability })),
  );
}

function fixClaims(cluster: ClusterRef, evidence: Evidence[]): CommitClaim[] {
  if (cluster.status !== "fixed") return [];
  const stated = evidence.filter(isLandedFix).map((fact) => ({ ...fact, basis: fact.basis ?? "" }));
  const isStated = stated.some(({ commitHash, commitTitle }) =>
    cluster.fixHash ? commitHash === cluster.fixHash : commitTitle === cluster.fixTitle,
  );
  return isStated
    ? stated
    : [{ commitHash: cluster.fixHash, commitTitle: cluster.fixTitle, basis: "decision" }, ...stated];
}

/** As in lib/db/queries/lifetimes.ts: the tree's date for the cluster's own fix, else the day that it closed. */
async function fixDateOf(db: Database, { status, fixHash, fixTitle, closedAt }: ClusterRef): Promise<Date | null> {
  if (status !== "fixed") return null;
  const known = await db.knownCommit.findUnique({ where: { mention: fixHash ?? fixTitle ?? "" } });
  return known?.committedAt ?? closedAt;
}

/** Where a cluster came from and what became of it. Whatever is not known is null, never guessed. */
export async function clusterLineage(db: Database, cluster: ClusterRef, loadedMembers?: MemberBug[]): Promise<Lineage> {
  const inCluster = { bugId: { in: cluster.bugIds } };
  const evidence = [
    ...groupBy(await db.evidence.findMany({ where: inCluster }), (fact) => fact.bugId).values(),
  ].flatMap(evidenceInForce);
  const [bugs, { candidates, causes: proposed }, fixes, reveal, recurrences, alsoClosed, consultation] =
    await Promise.all([
      lineageBugs(db, cluster, evidence, loadedMembers),
      candidatesWithCauses(db, cluster),
      describeCommits(db, fixClaims(cluster, evidence), cluster.isSample),
      db.reveal.findFirst({ where: inCluster, orderBy: { revealedAt: "asc" } }),
      recurrencesOf(db, cluster),
      mayAlsoClose(db, cluster),
      readSetting(db, TREE_CONSULTATION),
    ]);
  const stated = evidence.filter(({ kind }) => kind === "cause").map((fact) => ({ ...fact, basis: fact.basis ?? "" }));
  const causes = await describeCommits(db, [...stated, ...proposed], cluster.isSample);

  const introduced = reveal?.introducedAt ?? causes.find(({ date }) => date)?.date;
  const found = bugs.some((bug) => bug.firstSeenAt) ? cluster.firstSeenAt : null;
  const fixedAt = await fixDateOf(db, cluster);
  const silentDays = Math.floor((Date.now() - +cluster.lastSeenAt) / DAY_MS);
  return {
    ...{ causes, reveal, bugs, candidates, fixes, ...recurrences },
    spans: {
      toFind: spanInDays(introduced, found),
      toFix: spanInDays(found, fixedAt),
      d1: spanInDays(introduced, reveal?.revealedAt),
      d2: spanInDays(reveal?.revealedAt, found),
    },
    quietDays: cluster.status === "open" && silentDays >= QUIET_AFTER_DAYS ? silentDays : null,
    mayAlsoClose: alsoClosed,
    tree: { isConfigured: consultation !== null, error: consultation?.error ?? null },
  };
}
