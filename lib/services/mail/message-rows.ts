import { updateRows } from "@/lib/db/bulk";
import type { Queryable } from "@/lib/db/client";
import { addKeys } from "@/lib/db/shared-keys";
import { MAIL_RULES_VERSION, type MailSummary } from "@/lib/series/summary";
import { threadKeys } from "@/lib/series/thread";
import { unpackMessage } from "@/lib/services/postings/load-postings";
import { mapInTurns } from "@/lib/services/take-turns";
import { describeMail, type PreparedMail } from "./prepare-mail";

const REREAD_AT_ONCE = 100;

/** The columns that the mail itself gives. */
export function messageColumns({ message, raw, summary, patch }: PreparedMail): Record<string, unknown> {
  const { messageId, references, subject, from, listId } = message;
  return {
    ...{ messageId, references, subject, listId, raw, summary },
    fromName: from.name,
    fromAddress: from.address,
    sentAt: new Date(summary.sentAt ?? 0),
    body: patch ? "" : message.body,
    unquotedWords: summary.unquotedWords,
    placeholder: summary.placeholder,
    rulesVersion: MAIL_RULES_VERSION,
  };
}

export function addThreadKeys(tx: Queryable, mail: { id: number; summary: MailSummary }[]): Promise<void> {
  const owners = mail.map(({ id, summary }) => ({ id, keys: threadKeys(summary) }));
  return addKeys(tx, "ThreadKey", owners);
}

/** Writes stored messages and their patches anew. Each keeps its old keys, so that the posting it leaves is threaded too. */
export async function replaceMessages(tx: Queryable, mail: (PreparedMail & { id: number })[]): Promise<void> {
  if (mail.length === 0) return;
  const rows = mail.map((item) => ({ id: item.id, ...messageColumns(item), pending: true }));
  await updateRows(tx, "Message", rows);
  await addThreadKeys(tx, mail);
  const patchOf = new Map(mail.flatMap(({ message, patch }) => (patch ? [[message.messageId, patch]] : [])));
  const stored = await tx.patch.findMany({
    where: { messageId: { in: [...patchOf.keys()] } },
    select: { id: true, messageId: true },
  });
  const patches = stored.map(({ id, messageId }) => ({ id, ...patchOf.get(messageId) }));
  await updateRows(tx, "Patch", patches);
}

/** Reads a batch of stored mail, or of these messages, again if its rules have changed since. False when none is left. */
export async function rereadOutdatedMail(tx: Queryable, ids?: number[]): Promise<boolean> {
  const rows = await tx.message.findMany({
    where: { rulesVersion: { lt: MAIL_RULES_VERSION }, id: ids && { in: ids } },
    select: { id: true, messageId: true, raw: true, references: true, sentAt: true },
    // In order of id, each batch would step over all that were read before it.
    orderBy: { rulesVersion: "asc" },
    take: REREAD_AT_ONCE,
  });
  const mail = await mapInTurns(rows, async ({ id, messageId, raw, references, sentAt }) => ({
    id,
    ...describeMail({ ...(await unpackMessage(raw)), messageId, references, date: sentAt }, raw),
  }));
  await replaceMessages(tx, mail);
  return rows.length > 0;
}
