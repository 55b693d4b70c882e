import { groupBy, latest } from "@/lib/collections";
import { insertRows } from "@/lib/db/bulk";
import type { Cluster, Decision, Evidence, Queryable } from "@/lib/db/client";
import { recordBugEvents } from "@/lib/db/queries/record-events";

type Standing = Pick<Cluster, "id" | "leadBugId" | "status" | "subsystems" | "lastSeenAt">;

type Derivation = {
  before: Standing[];
  after: Standing[];
  memberships: { id: number; clusterId: number }[];
  evidence: Evidence[];
  decisions: (Decision & { bugs: { bugId: number }[] })[];
};

/** Records what deriving clusters again has changed, dated by the last thing that was said or decided about each. */
export async function recordClusterEvents(
  tx: Queryable,
  { before, after, memberships, evidence, decisions }: Derivation,
): Promise<void> {
  const clusterOf = new Map(memberships.map(({ id, clusterId }) => [id, clusterId]));
  const said = groupBy(evidence, ({ bugId }) => clusterOf.get(bugId));
  const decided = groupBy(decisions, ({ bugs }) => clusterOf.get(bugs[0]?.bugId ?? 0));
  const earlier = new Map(before.map((cluster) => [cluster.id, cluster]));
  const now = new Date();
  const rows = after.flatMap(({ id, leadBugId, status, subsystems, lastSeenAt }) => {
    const was = earlier.get(id);
    if (!was) return [];
    const gained = subsystems.filter((name) => !was.subsystems.includes(name));
    const own = decided.get(id) ?? [];
    const dates = [
      lastSeenAt,
      ...(said.get(id) ?? []).map(({ statedAt }) => statedAt),
      ...own.map(({ decidedAt }) => decidedAt),
    ];
    const at = new Date(Math.min(+(latest(dates) ?? now), +now));
    const userId = own.find(({ decidedAt }) => +decidedAt === +at)?.userId ?? null;
    const event = { bugId: leadBugId, at, newsAt: at, userId };
    return [
      ...(status === was.status ? [] : [{ ...event, kind: "status", text: status }]),
      ...(gained.length === 0 ? [] : [{ ...event, kind: "routed", text: gained.join(" ") }]),
    ];
  });
  await recordBugEvents(tx, [...clusterOf.keys()]);
  await insertRows(tx, "Event", rows);
}
