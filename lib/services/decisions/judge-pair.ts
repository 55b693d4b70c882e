import type { Database, Queryable } from "@/lib/db/client";
import { Refusal } from "@/lib/errors";
import { requireSameReaders } from "@/lib/services/access/circles";
import type { Actor } from "@/lib/services/actor";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { changingIdentity, refreshClusters } from "@/lib/services/identity/refresh";
import { moveCluster } from "@/lib/services/privacy/move-to-circle";
import { type DecisionResult, recordDecision } from "./record-decision";

/** Any bug's id names its cluster. For "same", the other cluster is the duplicate and this one keeps its title. */
export type PairJudgement = {
  kind: "same" | "different";
  id: number;
  otherId: number;
  reason?: string;
  batch?: string;
};

/** For callers that are already inside `changingIdentity`. */
export async function judgePairWithin(tx: Queryable, actor: Actor, judgement: PairJudgement): Promise<DecisionResult> {
  const { kind, id, otherId, reason, batch } = judgement;
  const cluster = await requireCluster(tx, id);
  const other = await requireCluster(tx, otherId);
  if (cluster.id === other.id) {
    const advice = kind === "same" ? "Someone may have just merged them." : "To separate them, split it.";
    throw new Refusal("conflict", `These are already one cluster, #${cluster.id}. ${advice}`);
  }
  if (cluster.isSample !== other.isSample) {
    throw new Refusal(
      "conflict",
      "One of these is invented sample data and the other is real, so they stay unrelated.",
    );
  }
  if (kind === "same" && cluster.circleId !== other.circleId) {
    await requireSameReaders(tx, [cluster.circleId, other.circleId]);
    await moveCluster(tx, other, cluster.circleId);
  }
  const decisionId = await recordDecision(tx, actor, { kind, reason, batch }, [cluster, other]);
  await refreshClusters(tx, [cluster.id, other.id]);
  return { decisionId, clusterId: (await requireCluster(tx, cluster.leadBugId)).id };
}

export function judgePair(db: Database, actor: Actor, judgement: PairJudgement): Promise<DecisionResult> {
  return changingIdentity(db, (tx) => judgePairWithin(tx, actor, judgement));
}
