import type { Database } from "@/lib/db/client";
import { scopedDatabase, wholeDatabase } from "@/lib/db/visibility/scoped-database";
import type { Actor } from "@/lib/services/actor";

/** How circles and imports name a person or a token. A token is not its maker, and sees only what it was added to. */
export function principalOf({ userId, tokenId }: Pick<Actor, "userId" | "tokenId">): string {
  if (tokenId !== null) return `token:${tokenId}`;
  return userId === null ? "operator" : `user:${userId}`;
}

/** The database as this reader may see it. Every page and every operation reads through it. */
export async function databaseFor(db: Database, actor: Actor): Promise<Database> {
  const whole = wholeDatabase(db);
  if (actor.role === "admin") return whole;
  if (actor.role === "visitor") return scopedDatabase(whole, { isVisitor: true, circleIds: [] });
  const principal = principalOf(actor);
  const circles = await whole.circle.findMany({
    where: { OR: [{ owner: principal }, { members: { has: principal } }] },
    select: { id: true },
    orderBy: { id: "asc" },
  });
  return scopedDatabase(whole, { isVisitor: false, circleIds: circles.map(({ id }) => id) });
}

/** What every reader of a circle's things may see, for work whose result they will all be shown. */
export function databaseOfCircle(db: Database, circleId: number | null): Database {
  return scopedDatabase(db, { isVisitor: false, circleIds: circleId === null ? [] : [circleId] });
}
