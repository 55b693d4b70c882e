import { setTimeout as sleep } from "node:timers/promises";
import type { Database, Prisma, Receipt } from "@/lib/db/client";
import { Refusal } from "@/lib/errors";
import { DAY_MS } from "@/lib/text/dates";

const PATIENCE_MS = 20_000;
const POLL_MS = 100;

/** A receipt must hold no secret, and no text that a deletion would leave behind. */
function keptReply(result: unknown): Prisma.InputJsonObject | undefined {
  const isPlain = result?.constructor === Object;
  const isFigure = (value: unknown): boolean => value === null || ["number", "boolean"].includes(typeof value);
  return isPlain && Object.values(result as object).every(isFigure) ? (result as Prisma.InputJsonObject) : undefined;
}

function replyOf({ isDone, reply, requestHash }: Receipt, repeatedHash: string): unknown {
  if (isDone && reply && requestHash === repeatedHash) return reply;
  const outcome = isDone ? "went through" : "may have gone through";
  throw new Refusal("conflict", `This ${outcome} when you first sent it, so it was not done again. Reload to see.`);
}

/** Does the work for the first request with this key. A later one gets the same reply, waiting for it if need be. */
export async function doneOnce(
  db: Database,
  key: string,
  requestHash: string,
  work: () => Promise<unknown>,
): Promise<unknown> {
  await db.receipt.deleteMany({ where: { receivedAt: { lt: new Date(Date.now() - DAY_MS) } } });
  const giveUpAt = Date.now() + PATIENCE_MS;
  while ((await db.receipt.createMany({ data: [{ key, requestHash }], skipDuplicates: true })).count === 0) {
    const first = await db.receipt.findUnique({ where: { key } });
    if (first && (first.isDone || Date.now() > giveUpAt)) return replyOf(first, requestHash);
    await sleep(POLL_MS);
  }
  const result = await work().catch(async (error) => {
    await db.receipt.deleteMany({ where: { key } }).catch(() => {});
    throw error;
  });
  await db.receipt.updateMany({ where: { key }, data: { isDone: true, reply: keptReply(result) } });
  return result;
}

/** Forgets the receipts under a prefix, except one if it is recent. */
export async function forgetReceipts(db: Database, prefix: string, keptKey: string, since: Date): Promise<void> {
  await db.receipt.deleteMany({
    where: { key: { startsWith: prefix }, NOT: { key: keptKey, receivedAt: { gt: since } } },
  });
}
