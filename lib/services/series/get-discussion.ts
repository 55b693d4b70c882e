import { gunzipSync } from "node:zlib";
import type { Message, Queryable } from "@/lib/db/client";
import { read } from "@/lib/db/read";
import { orNotFound } from "@/lib/errors";
import { inThreadOrder } from "@/lib/mail/thread-order";
import { type MailHeader, withBodies } from "@/lib/services/mail/mail-threads";
import { type Page, type Paging, pageFrom } from "@/lib/services/paging";

type Header = Omit<MailHeader, "postingId"> & Pick<Message, "sender" | "patchNumber">;

export type Reply = Header & { body: string; depth: number };

async function requirePosting(db: Queryable, id: number): Promise<{ title: string; version: number }> {
  const [posting] = await read<{ title: string; version: number }>(
    db,
  )`SELECT title, version FROM "Posting" WHERE id = ${id}`;
  return orNotFound(posting, `Posting ${id}`);
}

/** A posting's replies in thread order: those to the cover letter, then those to each patch. */
export async function getDiscussion(db: Queryable, postingId: number, paging: Paging): Promise<Page<Reply>> {
  const [replies] = await Promise.all([
    read<Header>(db)`
      SELECT id, "messageId", "references", subject, "fromName", "fromAddress", "sentAt", sender, "patchNumber", "unquotedWords"
      FROM "Message" WHERE "postingId" = ${postingId} AND role = 'reply' ORDER BY "patchNumber" NULLS FIRST, "sentAt", "messageId"`,
    requirePosting(db, postingId),
  ]);
  return withBodies(db, pageFrom(inThreadOrder(replies), paging));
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
