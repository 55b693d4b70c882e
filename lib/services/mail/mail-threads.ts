import { unique } from "@/lib/collections";
import { type Message, Prisma, type Queryable } from "@/lib/db/client";
import { linkedBugIds, reportingMail } from "@/lib/db/queries/report-links";
import { anyId, read } from "@/lib/db/read";
import { mailWithKeys } from "@/lib/db/shared-keys";
import { orNotFound } from "@/lib/errors";
import { isBot } from "@/lib/mail/bots";
import { inThreadOrder } from "@/lib/mail/thread-order";
import { type Page, type Paging, pageFrom, readPage } from "@/lib/services/paging";

export type MailHeader = Pick<
  Message,
  "id" | "messageId" | "references" | "subject" | "fromName" | "fromAddress" | "sentAt" | "unquotedWords" | "postingId"
>;

export type ThreadMail = MailHeader & { body: string; depth: number; sender: "reporter" | "bot" | "other" };

export type UnsureMail = Pick<Message, "id" | "subject" | "fromName" | "fromAddress" | "sentAt"> & { excerpt: string };

/** A thread is put in order by its headers, and only then is the text of one page read. */
export async function withBodies<Mail extends { id: number }>(
  db: Queryable,
  page: Page<Mail>,
): Promise<Page<Mail & { body: string }>> {
  const rows = await read<{ id: number; body: string }>(db)`
    SELECT id, body FROM "Message" WHERE id = ${anyId(page.items.map(({ id }) => id))}`;
  const bodies = new Map(rows.map(({ id, body }) => [id, body]));
  return { ...page, items: page.items.map((mail) => ({ ...mail, body: bodies.get(mail.id) ?? "" })) };
}

/** The mail at and under `roots`. A patch stands for its own discussion, which is on its series' page. */
async function threadsFrom(db: Queryable, roots: string[], paging: Paging): Promise<Page<ThreadMail>> {
  if (roots.length === 0) return pageFrom([], paging);
  const headers = await read<MailHeader>(db)`
    SELECT m.id, m."messageId", m."references", m.subject, m."fromName", m."fromAddress", m."sentAt", m."unquotedWords", m."postingId"
    FROM "Message" m LEFT JOIN "Posting" p ON p.id = m."postingId"
    WHERE m.id = ANY(${mailWithKeys(roots)}) AND (m."references" || m."messageId") && ${roots}::text[]
      AND (p.id IS NULL OR p."rootMessageId" = m."messageId" OR p."rootMessageId" = ANY(${roots}::text[])
        OR NOT EXISTS (SELECT FROM "Message" part WHERE part."messageId" = p."rootMessageId" AND part."references" && ${roots}::text[]))
    ORDER BY m."sentAt", m."messageId"`;
  const ordered = inThreadOrder(headers);
  const reporters = unique(ordered.flatMap(({ depth, fromAddress }) => (depth === 0 ? fromAddress : [])));
  const page = await withBodies(db, pageFrom(ordered, paging));
  const items = page.items.map((mail): ThreadMail => {
    const isReporter = reporters.includes(mail.fromAddress);
    const sender = isBot({ name: mail.fromName, address: mail.fromAddress })
      ? "bot"
      : isReporter
        ? "reporter"
        : "other";
    return { ...mail, sender };
  });
  return { ...page, items };
}

/** The mail that reported these bugs, each followed by its replies. */
export async function bugThreads(db: Queryable, bugIds: number[], paging: Paging): Promise<Page<ThreadMail>> {
  return threadsFrom(db, await reportingMail(db, bugIds), paging);
}

export type MailThread = Page<ThreadMail> & { subject: string; rootId: number; isUnsure: boolean; bugIds: number[] };

/** The whole thread that a mail is in. */
export async function threadOf(db: Queryable, id: number, paging: Paging): Promise<MailThread> {
  const select = { id: true, messageId: true, references: true, subject: true, reading: true };
  const mail = orNotFound(await db.message.findUnique({ where: { id }, select }), `Mail ${id}`);
  const ancestry = [...mail.references, mail.messageId];
  const root = (await db.message.findFirst({ where: { messageId: ancestry[0] }, select })) ?? mail;
  return {
    ...(await threadsFrom(db, ancestry, paging)),
    subject: root.subject,
    rootId: root.id,
    isUnsure: root.reading === "unsure",
    bugIds: await linkedBugIds(db, ancestry),
  };
}

export async function messageText(db: Queryable, id: number): Promise<{ id: number; body: string }> {
  return orNotFound(await db.message.findUnique({ where: { id }, select: { id: true, body: true } }), `Mail ${id}`);
}

/** Mail that may or may not report a bug, newest first. */
export function unsureMail(db: Queryable, paging: Paging, since = new Date(0)): Promise<Page<UnsureMail>> {
  const mail = Prisma.sql`
    SELECT id, subject, "fromName", "fromAddress", "sentAt", left(regexp_replace(left(body, 1000), '\\s+', ' ', 'g'), 300) AS excerpt
    FROM "Message" WHERE reading = 'unsure' AND "sentAt" >= ${since}::timestamptz`;
  return readPage(db, mail, '"sentAt" DESC, id DESC', paging);
}
