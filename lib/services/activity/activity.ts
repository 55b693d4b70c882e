import { z } from "zod";
import { mentionedIds } from "@/lib/activity/mentions";
import type { Event, Queryable } from "@/lib/db/client";
import { orNotFound } from "@/lib/errors";
import { type Actor, signedBy } from "@/lib/services/actor";
import { requireMayWithdraw } from "@/lib/services/own-records";
import { type Page, type Paging, pageOf, sliceOf } from "@/lib/services/paging";
import { anchorOf, type Item } from "./items";

const SHOWN = {
  id: true,
  kind: true,
  by: true,
  text: true,
  at: true,
  bugId: true,
  postingId: true,
  mailId: true,
  userId: true,
} as const;

export type ActivityEntry = Pick<Event, keyof typeof SHOWN>;

export const noteTextField = z.string().trim().min(1).max(10_000).describe("Plain text. @name tells that person.");

/** Newest first. */
export async function listActivity(
  db: Queryable,
  item: Item,
  paging: Paging,
  without: Event["kind"][] = [],
): Promise<Page<ActivityEntry>> {
  // The end of a snooze is one person's.
  const where = { ...(await anchorOf(db, item)).where, kind: { notIn: ["woke" as const, ...without] } };
  const items = await db.event.findMany({
    where,
    select: SHOWN,
    orderBy: [{ at: "desc" }, { id: "desc" }],
    ...sliceOf(paging),
  });
  return pageOf(items, await db.event.count({ where }), paging);
}

export async function addNote(db: Queryable, actor: Actor, item: Item, text: string): Promise<{ id: number }> {
  const { anchor } = await anchorOf(db, item);
  const people = await db.user.findMany({ where: { removedAt: null }, select: { id: true, name: true, email: true } });
  return db.event.create({
    data: { kind: "note", text, by: actor.name, ...signedBy(actor), ...anchor, toUserIds: mentionedIds(text, people) },
    select: { id: true },
  });
}

export async function removeNote(db: Queryable, actor: Actor, id: number): Promise<{ id: number }> {
  const { by, userId } = orNotFound(await db.event.findFirst({ where: { id, kind: "note" } }), "That note");
  requireMayWithdraw(actor, { actorName: by, userId });
  return db.event.delete({ where: { id }, select: { id: true } });
}
