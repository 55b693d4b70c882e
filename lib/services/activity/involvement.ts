import { z } from "zod";
import type { Database, Prisma, Queryable } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import { read } from "@/lib/db/read";
import { isRefusal, orNotFound, Refusal } from "@/lib/errors";
import { userIdOf } from "@/lib/services/access/account";
import { databaseFor } from "@/lib/services/access/reader";
import { type Actor, actorOfUser, signedBy } from "@/lib/services/actor";
import { idField } from "@/lib/services/fields";
import { anchorOf, hangingOn, type Item, itemSchema, itemsField } from "./items";

export const assignmentsSchema = z.object({
  items: z
    .array(itemSchema.extend({ userId: idField.nullable().describe("Null unassigns it.") }))
    .min(1)
    .max(200),
});

export const watchesSchema = z.object({ items: itemsField, watching: z.boolean() });

export type Assignments = z.output<typeof assignmentsSchema>;

export type Teammate = { id: number; name: string };

export function listTeam(db: Queryable): Promise<Teammate[]> {
  return read<Teammate>(db)`SELECT id, name FROM "User" WHERE "removedAt" IS NULL ORDER BY name`;
}

async function assigneeOf(db: Database, userId: number, item: Item): Promise<Teammate> {
  const user = orNotFound(await db.user.findFirst({ where: { id: userId, removedAt: null } }), "That person");
  const theirs = await databaseFor(db, actorOfUser(user));
  await anchorOf(theirs, item).catch((error) => {
    throw isRefusal(error)
      ? new Refusal("conflict", `This is private, and ${user.name} cannot see it. Add them first.`)
      : error;
  });
  return user;
}

/** Returns the assignments as they were, which undo it when they are sent back. */
export async function assign(
  db: Database,
  actor: Actor,
  { items }: Assignments,
): Promise<{ before: Assignments["items"] }> {
  const changes: { item: Item; anchored: Awaited<ReturnType<typeof anchorOf>>; assignee: Teammate | null }[] = [];
  for (const { userId, ...item } of items) {
    const anchored = await anchorOf(db, item);
    changes.push({ item, anchored, assignee: userId === null ? null : await assigneeOf(db, userId, item) });
  }
  return exclusively(db, "involvement", async (tx) => {
    const before: Assignments["items"] = [];
    for (const { item, anchored, assignee } of changes) {
      const where = { ...anchored.where, role: "assignee" } as const;
      const held = await tx.involvement.findMany({ where });
      before.push({ ...item, userId: held[0]?.userId ?? null });
      const toUserIds = assignee ? [assignee.id] : [];
      if (held.map(({ userId }) => userId).join() === toUserIds.join()) continue;
      await tx.involvement.deleteMany({ where });
      await tx.involvement.createMany({
        data: toUserIds.map((userId) => ({ ...anchored.anchor, role: "assignee", userId })),
      });
      const event = { kind: "assigned", text: assignee?.name ?? "", by: actor.name, toUserIds } as const;
      await tx.event.create({ data: { ...event, ...signedBy(actor), ...anchored.anchor } });
    }
    return { before };
  });
}

/** Returns the items that this changed. */
export function watch(
  db: Database,
  actor: Actor,
  { items, watching }: z.output<typeof watchesSchema>,
): Promise<{ changed: Item[] }> {
  const own = { role: "watcher", userId: userIdOf(actor) } as const;
  return exclusively(db, "involvement", async (tx) => {
    const changed: Item[] = [];
    for (const item of items) {
      const { anchor, where } = await anchorOf(tx, item);
      if ((await tx.involvement.count({ where: { ...where, ...own } })) > 0 === watching) continue;
      if (watching) await tx.involvement.create({ data: { ...anchor, ...own } });
      else await tx.involvement.deleteMany({ where: { ...where, ...own } });
      changed.push(item);
    }
    return { changed };
  });
}

/** A merge can leave a cluster with two assignees. */
export async function involvementIn(
  db: Queryable,
  actor: Actor,
  item: Item,
): Promise<{ assignees: Teammate[]; isWatching: boolean }> {
  const rows = await read<Teammate & { role: string }>(db)`
    SELECT DISTINCT u.id, name, i.role FROM "Involvement" i JOIN "User" u ON u.id = "userId" WHERE ${hangingOn(item)}`;
  return {
    assignees: rows.flatMap(({ role, ...user }) => (role === "assignee" ? user : [])),
    isWatching: rows.some(({ role, id }) => role === "watcher" && id === actor.userId),
  };
}

export const involvementFields = {
  assignee: idField.optional().describe("A user's id."),
  watcher: idField.optional().describe("A user's id."),
};

/** One condition for each filter that is given, on a bug or a posting. */
export function involving(filters: {
  assignee?: number;
  watcher?: number;
}): { involvements: Prisma.InvolvementListRelationFilter }[] {
  return (["assignee", "watcher"] as const).flatMap((role) => {
    const userId = filters[role];
    return userId ? { involvements: { some: { role, userId } } } : [];
  });
}
