import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { Database, Queryable } from "@/lib/db/client";
import { Refusal } from "@/lib/errors";
import { CLUSTER_STATUSES } from "@/lib/identity/cluster-status";
import { COMMIT_HASH } from "@/lib/identity/commit";
import { requireSameReaders } from "@/lib/services/access/circles";
import type { Actor } from "@/lib/services/actor";
import { flagField, idField, listField, noteField, subsystemField } from "@/lib/services/fields";
import { type ClusterRef, requireCluster } from "@/lib/services/identity/find-cluster";
import { changingIdentity, refreshClusters } from "@/lib/services/identity/refresh";
import { judgePairWithin } from "./judge-pair";
import { recordDecision } from "./record-decision";

export const clusterChangeSchema = z.object({
  ids: listField(idField, 200).refine((ids) => ids.length > 0, "must name a cluster"),
  action: z.enum(["status", "subsystems", "merge"]).describe("`merge` makes the others duplicates of the first."),
  status: z.enum(CLUSTER_STATUSES).optional(),
  fixHash: z.string().trim().toLowerCase().regex(COMMIT_HASH, "must be 7 or more hex digits").optional(),
  fixTitle: z.string().trim().max(500).optional(),
  subsystems: listField(subsystemField, 10).optional(),
  reason: noteField,
  preview: flagField.default(false).describe("Say what would change, and change nothing."),
});

export type ClusterChange = z.output<typeof clusterChangeSchema>;

export type ChangeResult = {
  changes: { id: number; title: string; from: string; to: string }[];
  /** Undoing this undoes the whole change. Null for a preview. */
  decisionId: number | null;
};

function describeChange(change: ClusterChange, cluster: ClusterRef, first: ClusterRef): { from: string; to: string } {
  if (change.action === "merge") return { from: "separate", to: `duplicate of #${first.id}` };
  if (change.action === "subsystems") {
    if (!change.subsystems) throw new Refusal("invalid_input", "Name the subsystems.");
    return { from: cluster.subsystems.join(", ") || "none", to: change.subsystems.join(", ") || "none" };
  }
  if (!change.status) throw new Refusal("invalid_input", "Choose a status.");
  if (change.status === "closed" && !change.reason) throw new Refusal("invalid_input", "Say why it is closed.");
  return { from: cluster.status, to: change.status };
}

async function decide(
  tx: Queryable,
  actor: Actor,
  change: ClusterChange,
  cluster: ClusterRef,
  first: ClusterRef,
  batch?: string,
): Promise<number> {
  const { action, reason, status, subsystems } = change;
  if (action === "merge") {
    return (await judgePairWithin(tx, actor, { kind: "same", id: first.id, otherId: cluster.id, reason, batch }))
      .decisionId;
  }
  if (action === "subsystems") return recordDecision(tx, actor, { kind: action, subsystems, reason, batch }, [cluster]);
  const fix =
    status === "fixed" || status === "fix_pending" ? { fixHash: change.fixHash, fixTitle: change.fixTitle } : {};
  return recordDecision(tx, actor, { kind: action, status, ...fix, reason, batch }, [cluster]);
}

/** Sets the status or subsystems of one or many clusters, or merges them: all of it or none. */
export function changeClusters(db: Database, actor: Actor, change: ClusterChange): Promise<ChangeResult> {
  return changingIdentity(db, async (tx) => {
    const found = new Map<number, ClusterRef>();
    for (const id of change.ids) {
      const cluster = await requireCluster(tx, id);
      found.set(cluster.id, cluster);
    }
    const [first, ...others] = [...found.values()] as [ClusterRef, ...ClusterRef[]];
    const targets = change.action === "merge" ? others : [first, ...others];
    if (targets.length === 0) throw new Refusal("conflict", "Merging needs two or more separate clusters.");
    const changes = targets.map((cluster) => ({
      id: cluster.id,
      title: cluster.title,
      ...describeChange(change, cluster, first),
    }));
    if (change.action === "merge") {
      for (const { circleId } of targets) await requireSameReaders(tx, [first.circleId, circleId]);
    }
    if (change.preview) return { changes, decisionId: null };

    const batch = targets.length > 1 ? randomUUID() : undefined;
    let decisionId: number | null = null;
    for (const cluster of targets) decisionId = await decide(tx, actor, change, cluster, first, batch);
    await refreshClusters(tx, [...found.keys()]);
    return { changes, decisionId };
  });
}
