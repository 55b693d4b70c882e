import { chunked, unique } from "@/lib/collections";
import { insertRows } from "@/lib/db/bulk";
import type { Cluster, Database, Patch, Posting, Queryable } from "@/lib/db/client";
import type { StoredSighting } from "@/lib/db/queries/sightings";
import { anyId, anyText, read } from "@/lib/db/read";
import { plainTitle, titleKey } from "@/lib/fates/likeness";
import { sightingsOfNamed } from "@/lib/fates/named-fix";
import { type Tracked, type Whereabouts, whereaboutsOf } from "@/lib/fates/whereabouts";
import { fixedCommits, readTrailers } from "@/lib/series/trailers";
import { changingIdentity } from "@/lib/services/identity/refresh";
import { sightingsOfMentions } from "@/lib/services/sightings/sighted-fixes";
import { DAY_MS } from "@/lib/text/dates";
import { type FixTrail, fixTrail, sightingShower } from "./fix-trail";
import { stableBranches } from "./stable-branches";

type Fixed = Pick<Cluster, "id" | "leadBugId" | "status" | "fixHash" | "fixTitle" | "firstSeenAt" | "circleId">;

type TrackedFix = Tracked<StoredSighting> & { posted: { postingId: number; at: Date } | null };

/** A fuzzer may go on hitting a bug in an old kernel after it was fixed. */
const FIXED_BEFORE_MS = 180 * DAY_MS;
const CLUSTERS_AT_ONCE = 500;

async function trackFixes(db: Queryable, clusters: Fixed[]): Promise<TrackedFix[]> {
  const mentions = clusters.map(({ fixHash, fixTitle }) => ({ commitHash: fixHash, commitTitle: fixTitle }));
  const titleKeys = clusters.flatMap(({ fixTitle }) => (fixTitle ? titleKey(fixTitle) : []));
  const [sightingsOf, mailed, stated] = await Promise.all([
    sightingsOfMentions(db, mentions),
    read<Pick<Patch, "title" | "commitMessage" | "postingId"> & Pick<Posting, "postedAt" | "circleId">>(db)`
      SELECT patch.title, "commitMessage", "postingId", "postedAt", "circleId"
      FROM "Patch" patch JOIN "Posting" p ON p.id = "postingId"
      WHERE "titleKey" = ${anyText(titleKeys)} AND kind = 'patches' AND NOT EXISTS (SELECT FROM "Submission" WHERE "postingId" = p.id)
      ORDER BY "postedAt"`,
    read<{ commitHash: string; clusterId: number }>(db)`
      SELECT "commitHash", "clusterId" FROM "Evidence" JOIN "Bug" bug ON bug.id = "bugId"
      WHERE kind = 'cause' AND basis <> 'bisection' AND "commitHash" <> '' AND "clusterId" = ${anyId(clusters.map(({ id }) => id))}`,
  ]);
  return clusters.map(({ id, status, fixHash, fixTitle, firstSeenAt, circleId }) => {
    const since = new Date(+firstSeenAt - FIXED_BEFORE_MS);
    const mayShow = (row: { circleId: number | null }): boolean => row.circleId === null || row.circleId === circleId;
    const fix = { commitHash: fixHash, commitTitle: fixTitle };
    const matches = sightingsOfNamed(fix, since, sightingsOf(fix, circleId));
    const patches = mailed.filter(
      (patch) => plainTitle(patch.title) === plainTitle(fixTitle ?? "") && patch.postedAt >= since && mayShow(patch),
    );
    const causes = [
      matches.flatMap(({ by, sighting }) => (by === "revert" ? [] : sighting.fixes)),
      fixedCommits(readTrailers(patches.at(-1)?.commitMessage ?? "")).map(({ hash }) => hash),
      stated.flatMap(({ commitHash, clusterId }) => (clusterId === id ? commitHash : [])),
    ].find(({ length }) => length > 0);
    const posted = patches[0] ? { postingId: patches[0].postingId, at: patches[0].postedAt } : null;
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
  const seen = fixes.flatMap(({ matches }) => matches.map(({ sighting }) => sighting));
  const [[whereabouts], show] = await Promise.all([whereaboutsOfEach(db, fixes), sightingShower(db, seen)]);
  return fixTrail(show, whereabouts as Whereabouts<StoredSighting>, fixes[0]?.posted ?? null, 1);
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
