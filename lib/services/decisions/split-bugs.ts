import type { Database } from "@/lib/db/client";
import { Refusal } from "@/lib/errors";
import type { Actor } from "@/lib/services/actor";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { changingIdentity, refreshClusters } from "@/lib/services/identity/refresh";
import { type DecidedSide, type DecisionResult, recordDecision } from "./record-decision";

/** Takes bugs out of their cluster. The result names the cluster that they are in afterwards. */
export function splitBugs(
  db: Database,
  actor: Actor,
  { id, bugIds, reason }: { id: number; bugIds: number[]; reason?: string },
): Promise<DecisionResult> {
  return changingIdentity(db, async (tx) => {
    const cluster = await requireCluster(tx, id);
    const members = await tx.bug.findMany({
      where: { clusterId: cluster.id, absorbedById: null },
      select: { id: true },
    });
    const memberIds = members.map((bug) => bug.id);
    const stray = bugIds.find((bugId) => !memberIds.includes(bugId));
    if (stray) throw new Refusal("conflict", `Bug ${stray} is not in this cluster. Someone may have just moved it.`);
    const leaving = memberIds.filter((bugId) => bugIds.includes(bugId));
    const staying = memberIds.filter((bugId) => !bugIds.includes(bugId));
    if (leaving.length === 0 || staying.length === 0) {
      throw new Refusal("invalid_input", "Choose some of the cluster's bugs to split off, but not all of them.");
    }
    const sideOf = (ids: number[]): DecidedSide => ({
      bugIds: ids,
      leadBugId: ids.includes(cluster.leadBugId) ? cluster.leadBugId : Math.min(...ids),
    });
    const decisionId = await recordDecision(tx, actor, { kind: "split", reason }, [sideOf(staying), sideOf(leaving)]);
    await refreshClusters(tx, [cluster.id]);
    return { decisionId, clusterId: (await requireCluster(tx, Math.min(...leaving))).id };
  });
}
