import { unique } from "@/lib/collections";
import type { ClusterStatus, FixPresence, Queryable } from "@/lib/db/client";
import { crashesAfterFixes } from "@/lib/db/queries/lineage";
import { anyId, anyText, read } from "@/lib/db/read";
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

/** One of the cluster's bugs, and the bug of another cluster that had its title just before or after. */
type Pair = Omit<Recurrence, "relation" | "verdict"> &
  Record<"ownBugId" | "clusterId", number> &
  Record<"isLater" | "isClusterLater", boolean>;

type Presence = (fixedClusterId: number, bugIds: number[]) => (boolean | null)[];

async function loadPresence(db: Queryable, clusterIds: number[]): Promise<Presence> {
  const crashes = await crashesAfterFixes(db, clusterIds);
  const answers = await read<FixPresence>(db)`
    SELECT * FROM "FixPresence" WHERE "fixHash" = ${anyText(unique(crashes.map((crash) => crash.fixHash)))}`;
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
  const pairs = await read<Pair>(db)`
    SELECT own.id AS "ownBugId", other.id AS "bugId", other.title, other."firstSeenAt", other.sequence > own.sequence AS "isLater",
      c.id AS "clusterId", c.status, c."closedAt", c."firstSeenAt" > ${cluster.firstSeenAt}::timestamptz AS "isClusterLater"
    FROM "Bug" own, LATERAL (
      SELECT DISTINCT ON (sequence > own.sequence) * FROM "Bug"
      WHERE "baseTitle" = own."baseTitle" AND sequence <> own.sequence AND "isSample" = own."isSample"
        AND "absorbedById" IS NULL AND "splitFromId" IS NULL
      ORDER BY sequence > own.sequence, abs(sequence - own.sequence), id
    ) AS other JOIN "Cluster" c ON c.id = other."clusterId"
    WHERE own.id = ${anyId(cluster.bugIds)} AND own."absorbedById" IS NULL AND own."splitFromId" IS NULL AND c.id <> ${cluster.id}
    ORDER BY own.id, other.sequence`;
  const presence = await loadPresence(db, [cluster.id, ...pairs.map(({ clusterId }) => clusterId)]);
  // A cluster with several titles may meet another on both sides. Their dates then say which came first.
  const oneSided = pairs.filter(
    ({ clusterId, isLater, isClusterLater }) =>
      isLater === isClusterLater || !pairs.some((one) => one.clusterId === clusterId && one.isLater !== isLater),
  );
  const recurrences = [...new Map(oneSided.map((pair) => [pair.bugId, pair])).values()].map(
    ({ ownBugId, clusterId, isLater, isClusterLater: _, ...other }): Recurrence => {
      const [earlier, laterBugId] = isLater ? [cluster, other.bugId] : [{ ...other, id: clusterId }, ownBugId];
      const verdict = earlier.status === "fixed" ? recurrenceKind(presence(earlier.id, [laterBugId])) : "never_fixed";
      return { ...other, relation: isLater ? "successor" : "predecessor", verdict };
    },
  );
  const sinceFix = presence(cluster.id, cluster.bugIds);
  return { recurrences, sinceFix: sinceFix.length > 0 ? recurrenceKind(sinceFix) : null };
}
