import type { Database, Queryable } from "@/lib/db/client";
import { wholeDatabase } from "@/lib/db/visibility/scoped-database";
import type { PatchworkCheck, PatchworkStatus } from "@/lib/series/patchwork";
import { changingIdentity } from "@/lib/services/identity/refresh";
import { BY_HAND } from "@/lib/services/reports/arrival";
import type { PatchworkRecord } from "@/lib/sources/patchwork-json";
import { prepareMail } from "./prepare-mail";
import { insertMail } from "./store-mail";

async function storeStatus(tx: Queryable, status: PatchworkStatus): Promise<boolean> {
  const { messageId } = status;
  const stored = await tx.patchworkPatch.findUnique({ where: { messageId } });
  if (stored?.statedAt && status.statedAt && status.statedAt <= stored.statedAt) return false;
  const row = {
    ...status,
    patchKey: status.patchKey ?? stored?.patchKey ?? null,
    webUrl: status.webUrl ?? stored?.webUrl ?? null,
    commit: status.commit ?? stored?.commit ?? null,
    delegate: status.delegate === undefined ? (stored?.delegate ?? null) : status.delegate,
    statedAt: status.statedAt ?? stored?.statedAt ?? null,
  };
  await tx.patchworkPatch.upsert({ where: { messageId }, create: row, update: row });
  if (stored?.state === row.state && stored.commit === row.commit && stored.delegate === row.delegate) return false;
  await tx.message.updateMany({ where: { messageId }, data: { pending: true } });
  return true;
}

async function storeCheck(tx: Queryable, check: PatchworkCheck): Promise<boolean> {
  const { patchKey, sender, context } = check;
  // A copy that was stored without its sender would show twice.
  if (sender) await tx.patchworkCheck.deleteMany({ where: { patchKey, context, sender: "" } });
  const where = { patchKey_sender_context: { patchKey, sender, context } };
  const stored = await tx.patchworkCheck.findUnique({ where });
  if (stored && stored.checkedAt >= check.checkedAt) return false;
  await tx.patchworkCheck.upsert({ where, create: check, update: check });
  return true;
}

/** Commits a batch of Patchwork's objects and counts them. They show in their series after `threadPendingMail`. */
export function storePatchwork(
  db: Database,
  records: PatchworkRecord[],
  arrival = BY_HAND,
): Promise<{ added: number; unchanged: number }> {
  return changingIdentity(wholeDatabase(db), async (tx) => {
    const given = records.flatMap(({ mail }) => mail.map(({ message, bytes }) => prepareMail(message, bytes)));
    const newMail = new Set((await insertMail(tx, given, arrival)).map(({ message }) => message));
    let added = 0;
    for (const { mail, statuses, checks } of records) {
      const changes = mail.map(({ message }) => newMail.has(message));
      for (const status of statuses) changes.push(await storeStatus(tx, status));
      for (const check of checks) changes.push(await storeCheck(tx, check));
      if (changes.includes(true)) added++;
    }
    return { added, unchanged: records.length - added };
  });
}
