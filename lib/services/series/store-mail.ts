import { gunzipSync, gzipSync } from "node:zlib";
import { insertRows, reserveIds, updateRows } from "@/lib/db/bulk";
import type { Database, Queryable } from "@/lib/db/client";
import { lockUntilCommit } from "@/lib/db/lock";
import { addKeys } from "@/lib/db/shared-keys";
import { type MailMessage, parseMessage } from "@/lib/mail/message";
import { MAIL_RULES_VERSION, summarise } from "@/lib/series/summary";
import { threadKeys } from "@/lib/series/thread";
import { changingIdentity } from "@/lib/services/identity/refresh";
import { mapInTurns } from "@/lib/services/take-turns";

export type IncomingMail = { message: MailMessage; bytes: Uint8Array; isSample?: boolean };

type NumberedMail = IncomingMail & { id: number };

/** For a transaction that was not opened by `changingIdentity`. Series share its lock, since they change clusters. */
export function lockSeries(tx: Queryable): Promise<void> {
  return lockUntilCommit(tx, "identity");
}

export function unpackMessage(raw: Uint8Array): Promise<MailMessage> {
  return parseMessage(gunzipSync(raw));
}

async function writeMessages(tx: Queryable, mail: NumberedMail[], write: "insert" | "update"): Promise<void> {
  const now = new Date();
  const rows = await mapInTurns(mail, ({ id, message, bytes, isSample = false }) => {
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
      isSample,
      pending: true,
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

/** Returns the mail that was new. Call inside `changingIdentity`. */
export async function insertMail(tx: Queryable, mail: IncomingMail[]): Promise<IncomingMail[]> {
  const stored = await tx.message.findMany({
    where: { messageId: { in: mail.map(({ message }) => message.messageId) } },
    select: { id: true, messageId: true, placeholder: true, isSample: true },
  });
  const storedById = new Map(stored.map((row) => [row.messageId, row]));
  const fresh = new Map<string, IncomingMail>();
  for (const item of mail) {
    const { messageId, placeholder } = item.message;
    const known = fresh.get(messageId)?.message ?? storedById.get(messageId);
    const becomesReal = storedById.get(messageId)?.isSample && !item.isSample;
    if (!known || (known.placeholder && !placeholder) || becomesReal) fresh.set(messageId, item);
  }
  const added = [...fresh.values()].filter(({ message }) => !storedById.has(message.messageId));
  const ids = await reserveIds(tx, "Message", added.length);
  const replacing = stored.flatMap(({ id, messageId }) => {
    const item = fresh.get(messageId);
    return item ? [{ ...item, id }] : [];
  });
  await writeMessages(
    tx,
    added.map((item, index) => ({ ...item, id: ids[index] as number })),
    "insert",
  );
  await writeMessages(tx, replacing, "update");
  return [...fresh.values()];
}

/** Commits one batch of mail. It shows in its series after `threadPendingMail`. */
export async function storeMail(db: Database, mail: IncomingMail[]): Promise<{ added: number; unchanged: number }> {
  const added = await changingIdentity(db, (tx) => insertMail(tx, mail));
  return { added: added.length, unchanged: mail.length - added.length };
}

/** Reads a batch of stored mail again if its rules have changed since. Returns false when none is left. */
export function rereadOutdatedMail(db: Database): Promise<boolean> {
  return changingIdentity(db, async (tx) => {
    const rows = await tx.message.findMany({
      where: { rulesVersion: { lt: MAIL_RULES_VERSION } },
      select: { id: true, messageId: true, raw: true, references: true, sentAt: true, isSample: true },
      take: 200,
    });
    const mail = rows.map(async ({ id, messageId, raw, references, sentAt, isSample }) => {
      const message = { ...(await unpackMessage(raw)), messageId, references, date: sentAt };
      return { id, bytes: gunzipSync(raw), message, isSample };
    });
    await writeMessages(tx, await Promise.all(mail), "update");
    return rows.length > 0;
  });
}

/** Sample mail outside any series does not go with the sample's series. */
export async function removeSampleMail(tx: Queryable): Promise<void> {
  await tx.series.deleteMany({ where: { isSample: true } });
  await tx.message.deleteMany({ where: { isSample: true } });
}
