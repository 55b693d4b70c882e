import type { Cluster, Queryable } from "@/lib/db/client";
import { orNotFound } from "@/lib/errors";

export type ClusterRef = Cluster & {
  /** Every bug in it, absorbed ones too: look up what points at bugs with these. */
  bugIds: number[];
};

/** The cluster that a bug is in now. A cluster's id is one of its bugs', so an old cluster id works as well. */
export async function findCluster(db: Queryable, bugId: number): Promise<ClusterRef | null> {
  const bug = await db.bug.findUnique({
    where: { id: bugId },
    select: { cluster: { include: { bugs: { select: { id: true }, orderBy: { id: "asc" } } } } },
  });
  // Between the two queries that Prisma makes, a merge may have removed the cluster.
  if (bug && !bug.cluster) return findCluster(db, bugId);
  if (!bug) return null;
  const { bugs, ...cluster } = bug.cluster;
  return { ...cluster, bugIds: bugs.map(({ id }) => id) };
}

export async function requireCluster(db: Queryable, bugId: number): Promise<ClusterRef> {
  return orNotFound(await findCluster(db, bugId), `Cluster ${bugId}`);
}
