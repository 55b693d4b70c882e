import { z } from "zod";
import { mentionedIds } from "@/lib/activity/mentions";
import { type Event, Prisma, type Queryable } from "@/lib/db/client";
import { anyText } from "@/lib/db/read";
import { orNotFound } from "@/lib/errors";
import { type Actor, signedBy } from "@/lib/services/actor";
import { requireMayWithdraw } from "@/lib/services/own-records";
import { type Page, type Paging, readPage } from "@/lib/services/paging";
import { anchorOf, hangingOn, type Item } from "./items";

export type ActivityEntry = Pick<
  Event,
  "id" | "kind" | "by" | "text" | "at" | "bugId" | "postingId" | "mailId" | "userId"
>;

export const noteTextField = z.string().trim().min(1).max(10_000).describe("Plain text. @name tells that person.");

/** Newest first. */
export async function listActivity(
  db: Queryable,
  item: Item,
  paging: Paging,
  without: Event["kind"][] = [],
): Promise<Page<ActivityEntry>> {
  // The end of a snooze is one person's.
  const events = Prisma.sql`
    SELECT id, kind, by, text, at, "bugId", "postingId", "mailId", "userId" FROM "Event"
    WHERE ${hangingOn(item)} AND NOT kind::text = ${anyText(["woke", ...without])}`;
  const [page] = await Promise.all([
    readPage<ActivityEntry>(db, events, "at DESC, id DESC", paging),
    anchorOf(db, item),
  ]);
  return page;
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
