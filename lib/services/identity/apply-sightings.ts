import { unique } from "@/lib/collections";
import type { Prisma, Queryable } from "@/lib/db/client";
import { bugsAwaitingCommits } from "@/lib/db/queries/sightings";
import { seeingEveryRow } from "@/lib/db/visibility/scoped-database";
import { revertedTitle, shorterTitles } from "@/lib/fates/likeness";
import { commitKeysOf, commitTitleKey } from "@/lib/identity/commit";
import { type SourcedSighting, saveSightings } from "@/lib/services/sightings/save-sightings";
import { refreshClusters } from "./refresh";

/** As `saveSightings`, and it also settles the bugs whose fix was only named. Call inside `changingIdentity`. */
export function applySightings(
  tx: Queryable,
  sightings: SourcedSighting[],
  replacing?: Prisma.SightingWhereInput,
): Promise<void> {
  return seeingEveryRow(tx, async () => {
    const changed = await saveSightings(tx, sightings, replacing);
    if (changed.length === 0) return;
    const keys = changed.flatMap(({ hash, upstreamHash, title }) => [
      ...commitKeysOf({ commitHash: upstreamHash ?? hash, commitTitle: null }),
      ...(title ? shorterTitles(revertedTitle(title) ?? title).map(commitTitleKey) : []),
    ]);
    await refreshClusters(
      tx,
      await bugsAwaitingCommits(tx, unique(keys), unique(changed.flatMap(({ syzbotIds }) => syzbotIds))),
    );
  });
}

/** Call before deleting mail, evidence or a tree, or changing who sees it. The postings that rested on it are left pending. */
export function forgetSightings(tx: Queryable, where: Prisma.SightingWhereInput): Promise<void> {
  return applySightings(tx, [], where);
}
