import type { Posting, Queryable } from "@/lib/db/client";
import { orNotFound } from "@/lib/errors";
import { type ClusterRef, requireCluster } from "@/lib/services/identity/find-cluster";

/** A cluster, and one version of one of its candidates. */
export type CandidateRef = { id: number; postingId: number };

export type FoundCandidate = {
  cluster: ClusterRef;
  posting: Posting /** The bug that it is attached to. */;
  bugId: number;
};

export async function requireCandidate(db: Queryable, { id, postingId }: CandidateRef): Promise<FoundCandidate> {
  const cluster = await requireCluster(db, id);
  const links = await db.candidate.findMany({
    where: { bugId: { in: cluster.bugIds }, series: { postings: { some: { id: postingId } } } },
    orderBy: { id: "asc" },
  });
  const link = links.find(({ bugId }) => bugId === cluster.leadBugId) ?? links[0];
  const { bugId } = orNotFound(link, `Candidate ${postingId} of cluster ${id}`);
  return { cluster, posting: await db.posting.findUniqueOrThrow({ where: { id: postingId } }), bugId };
}
