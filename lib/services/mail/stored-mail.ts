import type { Database, Prisma } from "@/lib/db/client";
import { wholeDatabase } from "@/lib/db/visibility/scoped-database";
import { unpackMessage } from "@/lib/services/postings/load-postings";
import { storeRecords } from "@/lib/services/reports/store-records";
import { REPORT_MAIL_SOURCE, readReportMail } from "@/lib/sources/report-mail";

export const STORED_MAIL = {
  id: true,
  messageId: true,
  raw: true,
  sentAt: true,
  circleId: true,
  isSample: true,
} as const;

type StoredMail = Prisma.MessageGetPayload<{ select: typeof STORED_MAIL }>;

const MESSAGES_PER_BATCH = 100;

/** Stores the bugs that a stored mail reports, for the same readers, and returns them. */
export async function storeReportsOf(db: Database, mail: StoredMail, isConfirmed: boolean): Promise<number[]> {
  const { id, messageId, circleId, isSample } = mail;
  const message = { ...(await unpackMessage(mail.raw)), messageId, date: mail.sentAt };
  const { kind, records } = readReportMail(message, isConfirmed);
  const options = { source: REPORT_MAIL_SOURCE, mailId: messageId, circleId, isSample, isAutomatic: !isConfirmed };
  const stored = records.length > 0 ? await storeRecords(db, records, options) : [];
  const reading = isConfirmed ? "answered" : kind === "unsure" ? "unsure" : "read";
  await db.message.update({ where: { id }, data: { reading }, select: { id: true } });
  return stored.flatMap(({ bugIds }) => bugIds);
}

/** Looks for reports in a batch of the mail that was stored without that. False when none is left. */
export async function readUnreadMail(given: Database): Promise<boolean> {
  const db = wholeDatabase(given);
  const plainReply = { references: { isEmpty: false }, NOT: { body: { contains: "#regzbot" } } };
  await db.message.updateMany({
    where: { reading: null, OR: [plainReply, { role: "patch", subject: { contains: "PATCH" } }] },
    data: { reading: "read" },
  });
  const rows = await db.message.findMany({ where: { reading: null }, select: STORED_MAIL, take: MESSAGES_PER_BATCH });
  for (const row of rows) await storeReportsOf(db, row, false);
  return rows.length > 0;
}
