import type { Database } from "@/lib/db/client";
import { relatedBugIds } from "@/lib/db/queries/related-bugs";
import { type Conflict, findConflicts } from "@/lib/identity/conflicts";
import type { ClusterRef } from "@/lib/services/identity/find-cluster";

/** Where the sources disagree with decisions about this cluster. */
export async function listConflicts(db: Database, cluster: ClusterRef): Promise<Conflict[]> {
  const decisions = await db.decision.findMany({
    where: { undoneBy: null, bugs: { some: { bugId: { in: cluster.bugIds } } } },
    include: { bugs: true },
  });
  if (decisions.length === 0) return [];
  const ids = await relatedBugIds(db, cluster.bugIds);
  const bugs = await db.bug.findMany({
    where: { id: { in: ids }, isSample: cluster.isSample },
    select: { id: true, title: true, absorbedById: true, splitFromId: true, clusterId: true },
    orderBy: [{ firstSeenAt: "asc" }, { title: "asc" }, { id: "asc" }],
  });
  return findConflicts(cluster.id, bugs, await db.evidence.findMany({ where: { bugId: { in: ids } } }), decisions);
}
