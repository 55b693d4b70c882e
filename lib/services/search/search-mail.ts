import type { Database, Message, Prisma } from "@/lib/db/client";
import { containing } from "@/lib/db/like";
import { linkedBugIds } from "@/lib/db/queries/report-links";
import { messageIdInLink, ticketLinks } from "@/lib/mail/links";
import { parseSubject } from "@/lib/series/subject";
import { queryWords } from "./query-words";

export type MailHit = Pick<Message, "id" | "subject" | "fromName" | "fromAddress" | "sentAt">;

const SHOWN = { id: true, subject: true, fromName: true, fromAddress: true, sentAt: true } as const;
const MOST_MAILS = 4;

/** From "<id>", "Message-ID: <id>" or a link to a list archive. */
function messageIdIn(text: string): string | undefined {
  return messageIdInLink(text) ?? /^(?:message-id:\s*)?<?([^\s<>]+@[^\s<>]+)>?$/i.exec(text)?.[1];
}

export type Addressed = { mail: MailHit[]; seriesId: number | undefined; bugIds: number[] };

/** What a Message-ID, an archive's link or a ticket leads to. Null if the text is none that is known. */
export async function lookUpAddress(db: Database, text: string): Promise<Addressed | null> {
  const messageId = messageIdIn(text);
  const select = { ...SHOWN, references: true, posting: { select: { seriesId: true } } };
  const message = messageId ? await db.message.findUnique({ where: { messageId }, select }) : null;
  const keys = messageId && message ? [messageId, ...message.references] : ticketLinks(text);
  const bugIds = keys.length > 0 ? await linkedBugIds(db, keys) : [];
  if (!message) return bugIds.length > 0 ? { mail: [], seriesId: undefined, bugIds } : null;
  const { posting, references: _, ...mail } = message;
  return { mail: posting ? [] : [mail], seriesId: posting?.seriesId, bugIds };
}

/** One mail for each subject that has all the words and is not among `shownTitles`. Threads' first mails lead. */
export async function searchSubjects(db: Database, text: string, shownTitles: string[]): Promise<MailHit[]> {
  const worded = { AND: queryWords(text).map((word) => ({ subject: containing(word) })) };
  const hits = new Map<string, MailHit>();
  const kinds: Prisma.MessageWhereInput[] = [
    { references: { isEmpty: true }, postingId: null },
    { references: { isEmpty: false }, postingId: null },
    // A reply to a patch that was given a subject of its own.
    { role: "reply", NOT: { subject: { contains: "[" } } },
  ];
  for (const kind of kinds) {
    if (hits.size >= MOST_MAILS) break;
    const where = { ...worded, ...kind };
    for (const mail of await db.message.findMany({ where, select: SHOWN, orderBy: { sentAt: "desc" }, take: 30 })) {
      const { title } = parseSubject(mail.subject);
      if (!hits.has(title) && !shownTitles.includes(title)) hits.set(title, mail);
    }
  }
  return [...hits.values()].slice(0, MOST_MAILS);
}
