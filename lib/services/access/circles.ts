import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { Queryable } from "@/lib/db/client";
import { Refusal } from "@/lib/errors";
import type { Actor } from "@/lib/services/actor";
import { principalOf } from "./reader";

export const visibilityField = z
  .enum(["team", "private"])
  .describe("`private` is for admins, whoever made it so, and those whom they add.");

export type Visibility = z.output<typeof visibilityField>;

/** The circle that this actor's private imports and sources go to. */
export async function intakeCircleOf(db: Queryable, actor: Actor): Promise<number> {
  const owner = principalOf(actor);
  // Whoever made a token must be able to see what their script has brought.
  const members = actor.tokenId !== null && actor.userId !== null ? [`user:${actor.userId}`] : [];
  const circle = await db.circle.upsert({
    where: { intakeOf: owner },
    create: { owner, ownerName: actor.name, members, intakeOf: owner },
    update: { ownerName: actor.name },
  });
  return circle.id;
}

/** The circles of this one's owner: what they import privately may join anything that they made private. */
export async function siblingCircleIds(db: Queryable, circleId: number): Promise<number[]> {
  const { owner } = await db.circle.findUniqueOrThrow({ where: { id: circleId } });
  return (await db.circle.findMany({ where: { owner }, select: { id: true } })).map(({ id }) => id);
}

/** Two things become one only if the same people see both, so that joining them neither shows nor hides anything. */
export async function requireSameReaders(db: Queryable, circleIds: [number | null, number | null]): Promise<void> {
  const [one, other] = circleIds;
  if (one === other) return;
  if (one === null || other === null) {
    throw new Refusal(
      "conflict",
      "One of these is private and the other is not, so joining them would show or hide something. Make both private, or both the team's, first.",
    );
  }
  const circles = await db.circle.findMany({ where: { id: { in: [one, other] } } });
  const [ours, theirs] = circles.map(({ owner, members }) => new Set([owner, ...members]));
  if (!isDeepStrictEqual(ours, theirs)) {
    throw new Refusal("conflict", "These are private to different people. Add the same people to both first.");
  }
}
