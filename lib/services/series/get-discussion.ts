import { gunzipSync } from "node:zlib";
import type { Message, Queryable } from "@/lib/db/client";
import { orNotFound } from "@/lib/errors";
import { inThreadOrder } from "@/lib/mail/thread-order";
import { type Page, type Paging, pageFrom } from "@/lib/services/paging";

const SHOWN = {
  id: true,
  messageId: true,
  references: true,
  subject: true,
  fromName: true,
  fromAddress: true,
  sentAt: true,
  sender: true,
  patchNumber: true,
  unquotedWords: true,
} as const;

export type Reply = Pick<Message, keyof typeof SHOWN | "body"> & { depth: number };

async function requirePosting(db: Queryable, id: number): Promise<{ title: string; version: number }> {
  return orNotFound(
    await db.posting.findUnique({ where: { id }, select: { title: true, version: true } }),
    `Posting ${id}`,
  );
}

/** A posting's replies in thread order: those to the cover letter, then those to each patch. */
export async function getDiscussion(db: Queryable, postingId: number, paging: Paging): Promise<Page<Reply>> {
  await requirePosting(db, postingId);
  const replies = await db.message.findMany({
    where: { postingId, role: "reply" },
    select: SHOWN,
    orderBy: [{ patchNumber: { sort: "asc", nulls: "first" } }, { sentAt: "asc" }, { messageId: "asc" }],
  });
  const page = pageFrom(inThreadOrder(replies), paging);
  const ids = page.items.map(({ id }) => id);
  const rows = await db.message.findMany({ where: { id: { in: ids } }, select: { id: true, body: true } });
  const bodies = new Map(rows.map(({ id, body }) => [id, body]));
  return { ...page, items: page.items.map((reply) => ({ ...reply, body: bodies.get(reply.id) ?? "" })) };
}

/** A posting and its replies as they were sent, in mboxrd, to read and answer in a mail program. */
export async function threadAsMbox(db: Queryable, postingId: number): Promise<{ name: string; bytes: Buffer }> {
  const { title, version } = await requirePosting(db, postingId);
  const messages = await db.message.findMany({
    where: { postingId, placeholder: false },
    select: { raw: true },
    orderBy: [{ role: "asc" }, { patchNumber: "asc" }, { sentAt: "asc" }],
  });
  // Latin-1 maps each byte to one character and back, whatever the mail's own charset.
  const entries = messages.map(({ raw }) => {
    const escaped = gunzipSync(raw)
      .toString("latin1")
      .replace(/(?<=^|\n)>*From /g, ">$&");
    return Buffer.from(
      `From mboxrd@z Thu Jan  1 00:00:00 1970\n${escaped}${escaped.endsWith("\n") ? "" : "\n"}\n`,
      "latin1",
    );
  });
  return { name: `v${version}-${title.slice(0, 60)}-thread.mbox`, bytes: Buffer.concat(entries) };
}
