import { chunked, groupBy, unique } from "@/lib/collections";
import { insertRows } from "@/lib/db/bulk";
import type { Cluster, Database, Queryable } from "@/lib/db/client";
import type { StoredSighting } from "@/lib/db/queries/sightings";
import { plainTitle, titleKey } from "@/lib/fates/likeness";
import { sightingsOfNamed } from "@/lib/fates/named-fix";
import { hashKeyOf } from "@/lib/fates/sighting";
import { type Tracked, type Whereabouts, whereaboutsOf } from "@/lib/fates/whereabouts";
import { fixedCommits, readTrailers } from "@/lib/series/trailers";
import { changingIdentity } from "@/lib/services/identity/refresh";
import { sightingsOfMentions } from "@/lib/services/sightings/sighted-fixes";
import { DAY_MS } from "@/lib/text/dates";
import { type FixTrail, fixTrail } from "./fix-trail";
import { stableBranches } from "./stable-branches";

type Fixed = Pick<Cluster, "id" | "leadBugId" | "status" | "fixHash" | "fixTitle" | "firstSeenAt" | "circleId">;

type TrackedFix = Tracked<StoredSighting> & { posted: { postingId: number; at: Date } | null };

/** A fuzzer may go on hitting a bug in an old kernel after it was fixed. */
const FIXED_BEFORE_MS = 180 * DAY_MS;
const CLUSTERS_AT_ONCE = 500;

async function trackFixes(db: Queryable, clusters: Fixed[]): Promise<TrackedFix[]> {
  const mentions = clusters.map(({ fixHash, fixTitle }) => ({ commitHash: fixHash, commitTitle: fixTitle }));
  const sightings = await sightingsOfMentions(db, mentions);
  const [byTitle, byHash] = [groupBy(sightings, (one) => one.titleKey), groupBy(sightings, (one) => one.hashKey)];
  const mailed = await db.patch.findMany({
    where: {
      titleKey: { in: clusters.flatMap(({ fixTitle }) => (fixTitle ? titleKey(fixTitle) : [])) },
      posting: { kind: "patches", submission: null },
    },
    select: { title: true, commitMessage: true, posting: { select: { id: true, postedAt: true, circleId: true } } },
    orderBy: { posting: { postedAt: "asc" } },
  });
  const stated = await db.evidence.findMany({
    where: { kind: "cause", basis: { not: "bisection" }, bug: { clusterId: { in: clusters.map(({ id }) => id) } } },
    select: { commitHash: true, bug: { select: { clusterId: true } } },
  });
  return clusters.map(({ id, status, fixHash, fixTitle, firstSeenAt, circleId }) => {
    const since = new Date(+firstSeenAt - FIXED_BEFORE_MS);
    const mayShow = (row: { circleId: number | null }): boolean => row.circleId === null || row.circleId === circleId;
    const near = unique([
      ...((fixTitle && byTitle.get(titleKey(fixTitle))) || []),
      ...((fixHash && byHash.get(hashKeyOf({ hash: fixHash }))) || []),
    ]);
    const matches = sightingsOfNamed({ commitHash: fixHash, commitTitle: fixTitle }, since, near.filter(mayShow));
    const patches = mailed.filter(
      ({ title, posting }) =>
        plainTitle(title) === plainTitle(fixTitle ?? "") && posting.postedAt >= since && mayShow(posting),
    );
    const causes = [
      matches.flatMap(({ by, sighting }) => (by === "revert" ? [] : sighting.fixes)),
      fixedCommits(readTrailers(patches.at(-1)?.commitMessage ?? "")).map(({ hash }) => hash),
      stated.flatMap(({ commitHash, bug }) => (commitHash && bug.clusterId === id ? commitHash : [])),
    ].find(({ length }) => length > 0);
    const posted = patches[0] ? { postingId: patches[0].posting.id, at: patches[0].posting.postedAt } : null;
    return { isMerged: status === "fixed", matches, causes: unique(causes ?? []), posted };
  });
}

async function whereaboutsOfEach(db: Queryable, fixes: TrackedFix[]): Promise<Whereabouts<StoredSighting>[]> {
  const branches = await stableBranches(
    db,
    fixes.flatMap(({ causes }) => causes),
  );
  return fixes.map((fix) => whereaboutsOf([fix], branches));
}

/** Null while a cluster has no fix. */
export async function whereIsFix(db: Queryable, cluster: Fixed): Promise<FixTrail | null> {
  if ((!cluster.fixHash && !cluster.fixTitle) || !["fixed", "fix_pending"].includes(cluster.status)) return null;
  const fixes = await trackFixes(db, [cluster]);
  const [whereabouts] = await whereaboutsOfEach(db, fixes);
  return fixTrail(db, whereabouts as Whereabouts<StoredSighting>, fixes[0]?.posted ?? null, 1);
}

/** Stores what the strips say, so that the list of clusters can filter on it. */
export async function deriveBackportNeeds(db: Database): Promise<void> {
  const hasStable = (await db.tree.count({ where: { role: "stable" } })) > 0;
  const select = {
    id: true,
    leadBugId: true,
    status: true,
    fixHash: true,
    fixTitle: true,
    firstSeenAt: true,
    circleId: true,
  };
  const fixed = hasStable ? await db.cluster.findMany({ where: { status: "fixed", isSample: false }, select }) : [];
  const needs: { bugId: number; treeId: number }[] = [];
  for (const clusters of chunked(fixed, CLUSTERS_AT_ONCE)) {
    for (const [index, { branches }] of (await whereaboutsOfEach(db, await trackFixes(db, clusters))).entries()) {
      const bugId = clusters[index]?.leadBugId as number;
      for (const { treeId, standing } of branches) if (treeId && standing === "needs") needs.push({ bugId, treeId });
    }
  }
  await changingIdentity(db, async (tx) => {
    const bugs = await tx.bug.findMany({
      where: { id: { in: unique(needs.map(({ bugId }) => bugId)) } },
      select: { id: true },
    });
    const [bugIds, trees] = [new Set(bugs.map(({ id }) => id)), await tx.tree.findMany({ select: { id: true } })];
    await tx.backportNeed.deleteMany();
    await insertRows(
      tx,
      "BackportNeed",
      needs.filter(({ bugId, treeId }) => bugIds.has(bugId) && trees.some(({ id }) => id === treeId)),
    );
  });
}
