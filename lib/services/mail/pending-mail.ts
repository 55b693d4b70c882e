import type { Database, Queryable } from "@/lib/db/client";
import { wholeDatabase } from "@/lib/db/visibility/scoped-database";
import { BatchSize } from "@/lib/services/batch-size";
import { changingIdentity } from "@/lib/services/identity/refresh";
import { refreshSeriesOf } from "@/lib/services/postings/derive-series";
import { rereadOutdatedMail } from "./message-rows";
import { readUnreadMail } from "./stored-mail";
import { threadMessages } from "./thread-mail";

const BATCH_ROWS = { least: 10, most: 500 };
const PENDING = { where: { pending: true }, select: { id: true } };

type Step = {
  next: (db: Queryable, take: number) => Promise<{ id: number }[]>;
  settle: (tx: Queryable, ids: number[]) => Promise<unknown>;
};

const MESSAGES: Step = {
  next: (db, take) => db.message.findMany({ ...PENDING, take, orderBy: { id: "asc" } }),
  settle: threadMessages,
};

/** A sender's postings rest on much the same sightings, so they go together. */
const POSTINGS: Step = {
  next: (db, take) => db.posting.findMany({ ...PENDING, take, orderBy: [{ authorAddress: "asc" }, { id: "asc" }] }),
  settle: refreshSeriesOf,
};

/** False if nothing was pending. */
async function settleAll(db: Database, { next, settle }: Step, signal?: AbortSignal): Promise<boolean> {
  const size = new BatchSize(db, BATCH_ROWS);
  for (let batches = 0; !signal?.aborted; batches++) {
    const count = await changingIdentity(db, async (tx) => {
      const ids = (await next(tx, size.count)).map(({ id }) => id);
      if (ids.length > 0) await size.time(ids.length, () => settle(tx, ids));
      return ids.length;
    });
    if (count === 0) return batches > 0;
  }
  return false;
}

/** Puts all stored mail into postings, and those into series. If it is interrupted, the next call goes on. */
export async function threadPendingMail(given: Database, signal?: AbortSignal): Promise<void> {
  const db = wholeDatabase(given);
  while (!signal?.aborted && (await readUnreadMail(db)));
  while (!signal?.aborted && (await changingIdentity(db, rereadOutdatedMail)));
  do await settleAll(db, MESSAGES, signal);
  while (await settleAll(db, POSTINGS, signal));
}
