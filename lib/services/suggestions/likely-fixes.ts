import { groupBy } from "@/lib/collections";
import type { Cluster, Queryable } from "@/lib/db/client";
import { type FixFilter, openFixSuggestions } from "@/lib/db/queries/fix-suggestions";
import { isSameTitle } from "@/lib/fates/likeness";
import { isOpen } from "@/lib/identity/cluster-status";
import { type ClusterRef, clustersById } from "@/lib/services/identity/find-cluster";
import { bugSpecimens, patchSpecimens } from "@/lib/services/reports/load-specimens";
import { reasonsBetween } from "@/lib/suggestions/prose-reasons";
import type { Reason } from "@/lib/suggestions/reasons";
import { onePerChange, type PatchSummary, patchSummaries } from "./patch-summaries";

/** From here on it shows on its cluster's and its series' pages. */
const SHOWN_FIX = 0.2;
const MOST_SHOWN = 3;
const MOST_READ = 100;

export type LikelyFix = {
  cluster: Cluster;
  bugId: number;
  patch: PatchSummary;
  probability: number;
  reasons: Reason[];
};

type Unexplained = Omit<LikelyFix, "reasons">;

async function openFixes(db: Queryable, filter: Pick<FixFilter, "bugIds" | "seriesId">): Promise<Unexplained[]> {
  const rows = await openFixSuggestions(db, { ...filter, leastProbability: SHOWN_FIX, limit: MOST_READ });
  if (rows.length === 0) return [];
  const [patchIds, clusterIds] = [rows.map(({ patchId }) => patchId), rows.map(({ clusterId }) => clusterId)];
  const [patches, clusters] = await Promise.all([patchSummaries(db, patchIds), clustersById(db, clusterIds)]);
  return rows.flatMap(({ bugId, clusterId, patchId, probability }) => {
    const [cluster, patch] = [clusters.find(({ id }) => id === clusterId), patches.get(patchId)];
    return cluster && patch ? { cluster, bugId, patch, probability } : [];
  });
}

async function explained(db: Queryable, all: Unexplained[]): Promise<LikelyFix[]> {
  const fixes = all.slice(0, MOST_SHOWN);
  const [bugIds, patchIds] = [fixes.map(({ bugId }) => bugId), fixes.map(({ patch }) => patch.id)];
  const [bugs, patches] = await Promise.all([bugSpecimens(db, bugIds), patchSpecimens(db, patchIds)]);
  return fixes.flatMap((fix) => {
    const [bug, patch] = [bugs.get(fix.bugId), patches.get(fix.patch.id)];
    return bug && patch ? { ...fix, reasons: reasonsBetween(patch, bug) } : [];
  });
}

/** The patches that may already fix a cluster that is not known to be fixed. */
export async function likelyFixesOf(db: Queryable, cluster: ClusterRef): Promise<LikelyFix[]> {
  if (cluster.status === "fixed") return [];
  return explained(db, onePerChange(await openFixes(db, { bugIds: cluster.bugIds })));
}

/** The clusters that a series may fix. One that is over is worth knowing only while the series is not. */
export async function bugsLikelyFixedBy(db: Queryable, seriesId: number): Promise<LikelyFix[]> {
  const fixes = (await openFixes(db, { seriesId })).filter(
    ({ cluster, patch }) =>
      patch.kind === "patches" &&
      (isOpen(cluster.status) ||
        (cluster.status === "fixed" && patch.fate === "unknown" && !isSameTitle(cluster.fixTitle ?? "", patch.title))),
  );
  return explained(
    db,
    [...groupBy(fixes, ({ cluster }) => cluster.id).values()].map(([best]) => best as Unexplained),
  );
}
