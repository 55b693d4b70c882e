import { unique } from "@/lib/collections";
import type { ClusterStatus, Queryable } from "@/lib/db/client";
import { crashesAfterFixes } from "@/lib/db/queries/lineage";
import { kernelRevision, type RecurrenceKind, recurrenceKind } from "@/lib/lineage/kernel-revision";
import type { ClusterRef } from "@/lib/services/identity/find-cluster";

export type Recurrence = {
  /** Whether the other bug came before this cluster's, or after. */
  relation: "predecessor" | "successor";
  bugId: number;
  title: string;
  status: ClusterStatus;
  firstSeenAt: Date;
  closedAt: Date | null;
  /** About the later of the two. */
  verdict: RecurrenceKind;
};

export type Recurrences = {
  recurrences: Recurrence[];
  /** About this cluster's own crashes since its fix; null when the tree knows of none. */
  sinceFix: RecurrenceKind | null;
};

type Presence = (fixedClusterId: number, bugIds: number[]) => (boolean | null)[];

async function loadPresence(db: Queryable, clusterIds: number[]): Promise<Presence> {
  const crashes = await crashesAfterFixes(db, clusterIds);
  const answers = await db.fixPresence.findMany({
    where: { fixHash: { in: unique(crashes.map((crash) => crash.fixHash)) } },
  });
  return (clusterId, bugIds) =>
    crashes
      .filter((crash) => crash.clusterId === clusterId && bugIds.includes(crash.bugId))
      .map(
        (crash) =>
          answers.find(({ fixHash, kernel }) => fixHash === crash.fixHash && kernel === kernelRevision(crash))?.holds ??
          null,
      );
}

/** The bugs that had one of this cluster's titles just before it, and just after. */
export async function recurrencesOf(db: Queryable, cluster: ClusterRef): Promise<Recurrences> {
  const own = await db.bug.findMany({
    where: { id: { in: cluster.bugIds }, absorbedById: null, splitFromId: null },
    select: { id: true, baseTitle: true, sequence: true },
    orderBy: { id: "asc" },
  });
  const namesakes = await db.bug.findMany({
    where: {
      baseTitle: { in: own.map((bug) => bug.baseTitle) },
      absorbedById: null,
      splitFromId: null,
      isSample: cluster.isSample,
    },
    select: { id: true, title: true, baseTitle: true, sequence: true, firstSeenAt: true, cluster: true },
    orderBy: { sequence: "asc" },
  });
  const pairs = own.flatMap((bug) => {
    const line = namesakes.filter((other) => other.baseTitle === bug.baseTitle);
    const neighbours = [
      line.findLast((other) => other.sequence < bug.sequence),
      line.find((other) => other.sequence > bug.sequence),
    ];
    return neighbours.flatMap((other) => (other && other.cluster.id !== cluster.id ? [{ bug, other }] : []));
  });
  const presence = await loadPresence(db, [cluster.id, ...pairs.map(({ other }) => other.cluster.id)]);
  // A cluster with several titles may meet another on both sides. Their dates then say which came first.
  const isLater = ({ bug, other }: (typeof pairs)[number]): boolean => other.sequence > bug.sequence;
  const oneSided = pairs.filter((pair) => {
    const isDisputed = pairs.some(
      (one) => one.other.cluster.id === pair.other.cluster.id && isLater(one) !== isLater(pair),
    );
    return !isDisputed || isLater(pair) === pair.other.cluster.firstSeenAt > cluster.firstSeenAt;
  });
  const recurrences = [...new Map(oneSided.map((pair) => [pair.other.id, pair])).values()].map(
    ({ bug, other }): Recurrence => {
      const cameAfter = other.sequence > bug.sequence;
      const [earlier, laterBugId] = cameAfter ? [cluster, other.id] : [other.cluster, bug.id];
      return {
        relation: cameAfter ? "successor" : "predecessor",
        bugId: other.id,
        title: other.title,
        status: other.cluster.status,
        firstSeenAt: other.firstSeenAt,
        closedAt: other.cluster.closedAt,
        verdict: earlier.status === "fixed" ? recurrenceKind(presence(earlier.id, [laterBugId])) : "never_fixed",
      };
    },
  );
  const sinceFix = presence(cluster.id, cluster.bugIds);
  return { recurrences, sinceFix: sinceFix.length > 0 ? recurrenceKind(sinceFix) : null };
}
