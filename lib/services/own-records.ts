import { Refusal } from "@/lib/errors";
import { type Actor, can } from "@/lib/services/actor";

export type Recorded = { actorName: string; userId: number | null };

export function isOwn(actor: Actor, row: Recorded): boolean {
  return row.userId === actor.userId && (row.userId !== null || row.actorName === actor.name);
}

/** People take back what they recorded themselves; an admin may take back anything. */
export function mayWithdraw(actor: Actor, row: Recorded): boolean {
  return can(actor, isOwn(actor, row) ? "maintainer" : "admin");
}

export function requireMayWithdraw(actor: Actor, row: Recorded): void {
  if (!mayWithdraw(actor, row)) throw new Refusal("forbidden", `Only ${row.actorName} or an admin can take this back.`);
}
