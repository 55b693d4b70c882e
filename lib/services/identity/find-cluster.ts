import type { Cluster, Queryable } from "@/lib/db/client";
import { anyId, read } from "@/lib/db/read";
import { orNotFound } from "@/lib/errors";

export type ClusterRef = Cluster & {
  /** Every bug in it, absorbed ones too: look up what points at bugs with these. */
  bugIds: number[];
};

/** The cluster that a bug is in now. A cluster's id is one of its bugs', so an old cluster id works as well. */
export async function findCluster(db: Queryable, bugId: number): Promise<ClusterRef | null> {
  const [cluster] = await read<ClusterRef>(db)`
    SELECT *, ARRAY(SELECT id FROM "Bug" WHERE "clusterId" = c.id ORDER BY id) AS "bugIds"
    FROM "Cluster" c WHERE id = (SELECT "clusterId" FROM "Bug" WHERE id = ${bugId})`;
  return cluster ?? null;
}

export function clustersById(db: Queryable, ids: number[]): Promise<Cluster[]> {
  return read<Cluster>(db)`SELECT * FROM "Cluster" WHERE id = ${anyId(ids)}`;
}

export async function requireCluster(db: Queryable, bugId: number): Promise<ClusterRef> {
  return orNotFound(await findCluster(db, bugId), `Cluster ${bugId}`);
}
