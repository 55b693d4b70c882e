import { Prisma, type Queryable } from "../client";
import { read } from "../read";
import { mailWithKeys } from "../shared-keys";

/** The bugs that the SQL array `keys` names: their reports' mail and tickets. syzbot's mail names its bug by its sender. */
export function bugsLinkedBy(keys: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`
    SELECT r."bugId" FROM "ReportLink" l JOIN "Report" r ON r.id = l."reportId" WHERE l.key = ANY(${keys})
    UNION
    SELECT o."bugId" FROM "Message" sent JOIN "OutsideId" o ON o.id = substring(sent."fromAddress" FROM '^syzbot\\+(\\w+)@')
    WHERE sent."messageId" = ANY(${keys}) AND cardinality(sent."references") = 0`;
}

export async function linkedBugIds(db: Queryable, keys: string[]): Promise<number[]> {
  const rows = await db.$queryRaw<{ bugId: number }[]>(bugsLinkedBy(Prisma.sql`${keys}::text[]`));
  return rows.map(({ bugId }) => bugId);
}

/** The mail that reported these bugs. */
export async function reportingMail(db: Queryable, bugIds: number[]): Promise<string[]> {
  const rows = await read<{ key: string }>(db)`
    SELECT l.key FROM "Report" r JOIN "ReportLink" l ON l."reportId" = r.id
    WHERE r."bugId" = ANY(${bugIds}::int[]) AND l.key = l."mailId"
    UNION
    SELECT sent."messageId" FROM "OutsideId" o JOIN "Message" sent ON sent."fromAddress" = 'syzbot+' || o.id || '@syzkaller.appspotmail.com'
    WHERE o."bugId" = ANY(${bugIds}::int[]) AND cardinality(sent."references") = 0`;
  return rows.map(({ key }) => key);
}

/** Has the mail and the patches that point at these bugs derived again, by the next `threadPendingMail`. */
export async function markLinkedMail(db: Queryable, bugIds: number[]): Promise<void> {
  const links = await db.$queryRaw<{ key: string }[]>`
    SELECT l.key FROM "ReportLink" l JOIN "Report" r ON r.id = l."reportId" WHERE r."bugId" = ANY(${bugIds}::int[])`;
  const keys = [...links.map(({ key }) => key), ...(await reportingMail(db, bugIds))];
  if (keys.length === 0) return;
  await db.$executeRaw`UPDATE "Message" SET pending = true WHERE NOT pending AND id = ANY(${mailWithKeys(keys)})`;
  await markPostingsLinking(db, keys);
}

/** A patch may link to a report, or to a reply to one, that arrives after it. */
export async function markPostingsLinking(db: Queryable, keys: string[]): Promise<void> {
  await db.$executeRaw`UPDATE "Posting" SET pending = true WHERE NOT pending AND links && ${keys}::text[]`;
}
