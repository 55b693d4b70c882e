import { groupBy } from "@/lib/collections";
import { type Database, type Evidence, type KnownCommit, type Outcome, Prisma, type Reveal } from "@/lib/db/client";
import { type ReportBunch, reportBunches } from "@/lib/db/queries/lineage";
import { openSuggestionsFor } from "@/lib/db/queries/suggestions";
import { anyId, read } from "@/lib/db/read";
import { isOpen } from "@/lib/identity/cluster-status";
import { isLandedFix } from "@/lib/identity/evidence";
import { spanInDays } from "@/lib/lineage/reveal";
import { fixedCommits, readTrailers } from "@/lib/series/trailers";
import { clusterMembers, evidenceByBug } from "@/lib/services/clusters/members";
import { type ClusterRef, clustersById } from "@/lib/services/identity/find-cluster";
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

async function lineageBugs(db: Database, cluster: ClusterRef): Promise<LineageBug[]> {
  const seconds = Math.max(3600, (+cluster.lastSeenAt - +cluster.firstSeenAt) / 1000 / MOST_BUNCHES);
  const [members, evidence, bunches, rows] = await Promise.all([
    clusterMembers(db, cluster),
    evidenceByBug(db, cluster),
    reportBunches(db, cluster.bugIds, seconds).then((all) => groupBy(all, ({ bugId }) => bugId)),
    read<{ id: number; isUndated: boolean; decidedAt: Date | null }>(db)`
      SELECT id, "createdAt" = "firstSeenAt" AS "isUndated", (
        SELECT max("decidedAt") FROM "DecisionBug" JOIN "Decision" d ON d.id = "decisionId"
        WHERE "bugId" = b.id AND side = 1 AND kind = 'same' AND NOT EXISTS (SELECT FROM "Decision" WHERE "undoesId" = d.id)
      ) AS "decidedAt" FROM "Bug" b WHERE id = ${anyId(cluster.bugIds)}`,
  ]);
  const dates = new Map(rows.map((row) => [row.id, row]));
  return members.map(({ id, title, firstSeenAt, isLead, joinedBy }) => {
    const { decidedAt, isUndated } = dates.get(id) ?? {};
    const own = evidence.get(id) ?? [];
    const fact = decidedAt ? undefined : (own.find(({ kind }) => kind === "dup") ?? own.find(isLandedFix));
    const at = decidedAt ?? fact?.statedAt ?? fact?.commitDate ?? null;
    return {
      id,
      title,
      firstSeenAt: isUndated ? null : firstSeenAt,
      reports: bunches.get(id) ?? [],
      merged: isLead || !joinedBy ? null : { reason: joinedBy, at, url: fact?.url ?? null },
    };
  });
}

async function candidatesWithCauses(
  db: Database,
  cluster: ClusterRef,
): Promise<{ candidates: LineageCandidate[]; causes: CommitClaim[] }> {
  const offered = Prisma.sql`s.id = ANY(ARRAY(SELECT "seriesId" FROM "Candidate" WHERE "bugId" = ${anyId(cluster.bugIds)}))`;
  const [postings, patches] = await Promise.all([
    read<Omit<LineageCandidate, "versions"> & LineageCandidate["versions"][number]>(db)`
      SELECT "seriesId", s.title, s.state, p.id AS "postingId", p.version, "postedAt"
      FROM "Series" s JOIN "Posting" p ON "seriesId" = s.id WHERE ${offered} ORDER BY "firstPostedAt", s.id, position`,
    // In a longer series, a Fixes: line may be about another bug.
    read<{ commitMessage: string }>(db)`
      SELECT "commitMessage" FROM "Series" s JOIN "Patch" ON "postingId" = "latestPostingId" WHERE ${offered} AND "patchCount" = 1`,
  ]);
  return {
    candidates: [...groupBy(postings, ({ seriesId }) => seriesId).values()].map((own) => {
      const { seriesId, title, state } = own[0] as (typeof own)[number];
      const versions = own.map(({ postingId, version, postedAt }) => ({ postingId, version, postedAt }));
      return { seriesId, title, state, versions };
    }),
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
  const open = (
    await clustersById(
      db,
      likely.map(({ id }) => id),
    )
  ).filter(({ status }) => isOpen(status));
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
  const [known] = await read<KnownCommit>(db)`SELECT * FROM "KnownCommit" WHERE mention = ${fixHash ?? fixTitle ?? ""}`;
  return known?.committedAt ?? closedAt;
}

/** Where a cluster came from and what became of it. Whatever is not known is null, never guessed. */
export async function clusterLineage(db: Database, cluster: ClusterRef): Promise<Lineage> {
  const [
    byBug,
    bugs,
    { candidates, causes: proposed },
    [reveal = null],
    recurrences,
    alsoClosed,
    consultation,
    fixedAt,
  ] = await Promise.all([
    evidenceByBug(db, cluster),
    lineageBugs(db, cluster),
    candidatesWithCauses(db, cluster),
    read<Reveal>(db)`SELECT * FROM "Reveal" WHERE "bugId" = ${anyId(cluster.bugIds)} ORDER BY "revealedAt" LIMIT 1`,
    recurrencesOf(db, cluster),
    mayAlsoClose(db, cluster),
    readSetting(db, TREE_CONSULTATION),
    fixDateOf(db, cluster),
  ]);
  const evidence = [...byBug.values()].flat();
  const stated = evidence.filter(({ kind }) => kind === "cause").map((fact) => ({ ...fact, basis: fact.basis ?? "" }));
  const [causes, fixes] = await Promise.all([
    describeCommits(db, [...stated, ...proposed], cluster.isSample),
    describeCommits(db, fixClaims(cluster, evidence), cluster.isSample),
  ]);

  const introduced = reveal?.introducedAt ?? causes.find(({ date }) => date)?.date;
  const found = bugs.some((bug) => bug.firstSeenAt) ? cluster.firstSeenAt : null;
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
