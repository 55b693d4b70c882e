import { gunzipSync, gzipSync } from "node:zlib";
import { insertRows, reserveIds, updateRows } from "@/lib/db/bulk";
import type { Database, Queryable } from "@/lib/db/client";
import { addImport } from "@/lib/db/queries/imported-rows";
import { addKeys } from "@/lib/db/shared-keys";
import { seeingEveryRow } from "@/lib/db/visibility/scoped-database";
import type { MailMessage } from "@/lib/mail/message";
import { MAIL_RULES_VERSION, summarise } from "@/lib/series/summary";
import { threadKeys } from "@/lib/series/thread";
import { changingIdentity } from "@/lib/services/identity/refresh";
import { unpackMessage } from "@/lib/services/postings/load-postings";
import { type Arrival, BY_HAND, deletionMark, withoutDeleted } from "@/lib/services/reports/arrival";
import { mapInTurns } from "@/lib/services/take-turns";

export type IncomingMail = { message: MailMessage; bytes: Uint8Array };

/** `columns` are what the mail itself does not say. */
type NumberedMail = IncomingMail & { id: number; columns?: object };

export const marksOfMail = ({ message }: IncomingMail): string[] => [deletionMark("mail", message.messageId)];

async function writeMessages(tx: Queryable, mail: NumberedMail[], write: "insert" | "update"): Promise<void> {
  const now = new Date();
  const rows = await mapInTurns(mail, ({ id, message, bytes, columns }) => {
    const sentAt = message.date ?? now;
    const summary = summarise({ ...message, date: sentAt });
    return {
      id,
      messageId: message.messageId,
      raw: `\\x${gzipSync(bytes).toString("hex")}`,
      references: message.references,
      subject: message.subject,
      fromName: message.from.name,
      fromAddress: message.from.address,
      listId: message.listId,
      sentAt,
      body: summary.part && summary.subject.part !== 0 ? "" : message.body,
      unquotedWords: summary.unquotedWords,
      placeholder: summary.placeholder,
      summary,
      rulesVersion: MAIL_RULES_VERSION,
      pending: true,
      ...columns,
    };
  });
  await (write === "insert" ? insertRows(tx, "Message", rows) : updateRows(tx, "Message", rows));
  // A replaced message keeps its old keys too, so that the posting that it leaves is threaded again.
  await addKeys(
    tx,
    "ThreadKey",
    rows.map(({ id, summary }) => ({ id, keys: threadKeys(summary) })),
  );
}

/** A reply quotes what it answers, so it is as private as that. */
async function circlesOf(tx: Queryable, mail: IncomingMail[], arrival: Arrival): Promise<(number | null)[]> {
  const answered = await tx.message.findMany({
    where: { circleId: { not: null }, messageId: { in: mail.flatMap(({ message }) => message.references) } },
    select: { messageId: true, circleId: true },
  });
  const circleOf = new Map(answered.map(({ messageId, circleId }) => [messageId, circleId]));
  return mail.map(({ message }) => {
    const inherited = message.references.map((id) => circleOf.get(id)).findLast(Boolean);
    if (inherited) circleOf.set(message.messageId, inherited);
    return inherited ?? arrival.circleId;
  });
}

/** Returns the mail that was new. Call inside `changingIdentity`. */
export function insertMail(tx: Queryable, mail: IncomingMail[], arrival = BY_HAND): Promise<IncomingMail[]> {
  return seeingEveryRow(tx, async () =>
    insertWanted(tx, await withoutDeleted(tx, arrival, mail, marksOfMail), arrival),
  );
}

async function insertWanted(tx: Queryable, mail: IncomingMail[], arrival: Arrival): Promise<IncomingMail[]> {
  const { importId, isSample } = arrival;
  const stored = await tx.message.findMany({
    where: { messageId: { in: mail.map(({ message }) => message.messageId) } },
    select: { id: true, messageId: true, placeholder: true, isSample: true, circleId: true },
  });
  const storedById = new Map(stored.map((row) => [row.messageId, row]));
  const fresh = new Map<string, IncomingMail>();
  for (const item of mail) {
    const { messageId, placeholder } = item.message;
    const known = fresh.get(messageId)?.message ?? storedById.get(messageId);
    const becomesReal = storedById.get(messageId)?.isSample && !isSample;
    if (arrival.circleId !== null && storedById.get(messageId)?.circleId === null) continue;
    if (!known || (known.placeholder && !placeholder) || becomesReal) fresh.set(messageId, item);
  }
  const added = [...fresh.values()].filter(({ message }) => !storedById.has(message.messageId));
  const ids = await reserveIds(tx, "Message", added.length);
  const replacing = stored.flatMap(({ id, messageId }) => {
    const item = fresh.get(messageId);
    return item ? [{ ...item, id, columns: { isSample } }] : [];
  });
  const circleIds = await circlesOf(tx, added, arrival);
  const numbered = added.map((item, index) => {
    return {
      ...item,
      id: ids[index] as number,
      columns: { isSample, importIds: [importId], circleId: circleIds[index], reading: "read" },
    };
  });
  await writeMessages(tx, numbered, "insert");
  await writeMessages(tx, replacing, "update");
  const storedIds = stored.map(({ id }) => id);
  await addImport(tx, "Message", storedIds, importId);
  return [...fresh.values()];
}

/** Commits one batch of mail. It shows in its series after `threadPendingMail`. */
export async function storeMail(
  db: Database,
  mail: IncomingMail[],
  arrival = BY_HAND,
): Promise<{ added: number; unchanged: number }> {
  const added = await changingIdentity(db, (tx) => insertMail(tx, mail, arrival));
  return { added: added.length, unchanged: mail.length - added.length };
}

/** Reads a batch of stored mail, or of these messages, again if its rules have changed since. False when none is left. */
export async function rereadOutdatedMail(tx: Queryable, ids?: number[]): Promise<boolean> {
  const rows = await tx.message.findMany({
    where: { rulesVersion: { lt: MAIL_RULES_VERSION }, id: ids && { in: ids } },
    select: { id: true, messageId: true, raw: true, references: true, sentAt: true },
    take: 200,
  });
  const mail = await mapInTurns(rows, async ({ id, messageId, raw, references, sentAt }) => {
    const message = { ...(await unpackMessage(raw)), messageId, references, date: sentAt };
    return { id, bytes: gunzipSync(raw), message };
  });
  await writeMessages(tx, mail, "update");
  return rows.length > 0;
}
