import type { Prisma, Queryable } from "@/lib/db/client";
import { type Actor, signedBy } from "@/lib/services/actor";

export type DecidedSide = { leadBugId: number; bugIds: number[] };

export type DecisionResult = { decisionId: number; clusterId: number };

type Details = Pick<
  Prisma.DecisionUncheckedCreateInput,
  "kind" | "reason" | "batch" | "status" | "fixHash" | "fixTitle" | "subsystems" | "undoesId" | "reports"
>;

/** Appends a decision with the bugs that the person saw on each side. */
export async function recordDecision(
  tx: Queryable,
  actor: Actor,
  details: Details,
  sides: DecidedSide[],
): Promise<number> {
  const bugs = sides.flatMap(({ leadBugId, bugIds }, side) =>
    bugIds.map((bugId) => ({ bugId, side, isLead: bugId === leadBugId })),
  );
  const { id } = await tx.decision.create({
    data: { ...details, reason: details.reason || null, ...signedBy(actor), bugs: { createMany: { data: bugs } } },
    select: { id: true },
  });
  return id;
}
