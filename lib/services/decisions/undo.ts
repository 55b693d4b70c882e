import type { Database, Prisma, Queryable } from "@/lib/db/client";
import { orNotFound, Refusal } from "@/lib/errors";
import { requireSameReaders } from "@/lib/services/access/circles";
import type { Actor } from "@/lib/services/actor";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { changingIdentity, refreshBugs, refreshClusters } from "@/lib/services/identity/refresh";
import { type DecisionResult, recordDecision } from "./record-decision";

const include = { bugs: { orderBy: { side: "asc" } }, undoneBy: true } satisfies Prisma.DecisionInclude;

type Undoable = Prisma.DecisionGetPayload<{ include: typeof include }>;

async function returnReports(tx: Queryable, decision: Undoable): Promise<void> {
  const [originalId, splitOffId] = decision.bugs.map((bug) => bug.bugId) as [number, number];
  const later = await tx.decision.findFirst({
    where: { id: { gt: decision.id }, kind: { not: "undo" }, undoneBy: null, bugs: { some: { bugId: splitOffId } } },
    orderBy: { id: "desc" },
  });
  if (later) {
    throw new Refusal(
      "conflict",
      `${later.actorName} has since made a decision about the split-off bug. Undo that one first.`,
    );
  }
  const original = await tx.bug.findUniqueOrThrow({ where: { id: originalId } });
  const splitOff = await tx.bug.findUniqueOrThrow({ where: { id: splitOffId } });
  await requireSameReaders(tx, [original.circleId, splitOff.circleId]);
  // Out of a bug that was itself split off, they go back to it. Otherwise the identity rules say where they belong.
  const returnTo = original.splitFromId !== null && original.absorbedById === null ? originalId : null;
  const homes = await tx.report.groupBy({ by: ["homeBugId"], where: { bugId: splitOffId } });
  for (const { homeBugId } of homes) {
    await tx.report.updateMany({ where: { bugId: splitOffId, homeBugId }, data: { bugId: returnTo ?? homeBugId } });
  }
  await tx.bug.update({ where: { id: splitOffId }, data: { absorbedById: originalId, circleId: original.circleId } });
  await refreshBugs(tx, [originalId, splitOffId, ...homes.map((home) => home.homeBugId)]);
}

async function withdraw(tx: Queryable, actor: Actor, decision: Undoable, reason?: string): Promise<number> {
  const bugIds = decision.bugs.map((bug) => bug.bugId);
  const side = { leadBugId: bugIds[0] as number, bugIds };
  const undoId = await recordDecision(tx, actor, { kind: "undo", undoesId: decision.id, reason }, [side]);
  if (decision.kind === "split_reports") await returnReports(tx, decision);
  return undoId;
}

/** Withdraws a decision by appending an undo row, and derives its bugs' clusters again. */
export function undoDecision(
  db: Database,
  actor: Actor,
  { id, reason, wholeBatch }: { id: number; reason?: string; wholeBatch?: boolean },
): Promise<DecisionResult> {
  return changingIdentity(db, async (tx) => {
    const decision = orNotFound(await tx.decision.findUnique({ where: { id }, include }), `Decision ${id}`);
    if (decision.kind === "undo")
      throw new Refusal("invalid_input", "An undo cannot be undone. Make the decision again.");
    if (decision.undoneBy) throw new Refusal("conflict", `${decision.undoneBy.actorName} has already undone this.`);
    const decisions =
      wholeBatch && decision.batch
        ? await tx.decision.findMany({
            where: { batch: decision.batch, undoneBy: null },
            include,
            orderBy: { id: "desc" },
          })
        : [decision];
    let decisionId = id;
    for (const each of decisions) decisionId = await withdraw(tx, actor, each, reason);
    await refreshClusters(
      tx,
      decisions.flatMap((each) => each.bugs.map((bug) => bug.bugId)),
    );
    const lead = decision.bugs.find((bug) => bug.isLead) ?? decision.bugs[0];
    return { decisionId, clusterId: (await requireCluster(tx, lead?.bugId ?? 0)).id };
  });
}
