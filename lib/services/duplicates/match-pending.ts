import type { Database } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import { restartMatching } from "@/lib/db/queries/pending-matches";
import { tidyIndex } from "@/lib/db/queries/similarity-index";
import { readSetting, writeSetting } from "@/lib/services/settings";
import { MODEL_VERSION } from "@/lib/similarity/rank";
import { INDEX_LOCK, matchBatch } from "./match-batch";
import { INDEX_STATE, StoredIndex } from "./stored-index";

/** Small, because every page waits while the embedded database writes one. */
const BATCH_BUGS = 16;
/** A run keeps what it has read of the index, so it ends after this many batches to give the memory back. */
const BATCHES_PER_RUN = 100;
const TIDY_AFTER_BUGS = 400;

export async function hasPendingMatches(db: Database): Promise<boolean> {
  if (await db.pendingMatch.findFirst({ select: { bugId: true } })) return true;
  return (await readSetting(db, INDEX_STATE)).modelVersion !== MODEL_VERSION;
}

/** Profiles are made for one model, so a new one starts the index again. Decisions are not touched. */
function adoptModel(db: Database): Promise<void> {
  return exclusively(db, INDEX_LOCK, async (tx) => {
    const { modelVersion, revision } = await readSetting(tx, INDEX_STATE);
    if (modelVersion === MODEL_VERSION) return;
    await restartMatching(tx);
    await writeSetting(tx, INDEX_STATE, { modelVersion: MODEL_VERSION, size: 0, revision: revision + 1 });
  });
}

/** Computes suggestions for some of the bugs that are waiting, the oldest first. */
export async function matchPending(db: Database, signal?: AbortSignal): Promise<void> {
  let index = await StoredIndex.open(db);
  if (!index.isCurrent) index = await adoptModel(db).then(() => StoredIndex.open(db));
  for (let batch = 0; batch < BATCHES_PER_RUN && !signal?.aborted; batch++) {
    const pending = await db.pendingMatch.findMany({
      orderBy: [{ firstSeenAt: "asc" }, { bugId: "asc" }],
      take: BATCH_BUGS,
    });
    const sizeBefore = index.size;
    if (pending.length === 0 || !(await matchBatch(db, index, pending))) return;
    if (Math.floor(index.size / TIDY_AFTER_BUGS) > Math.floor(sizeBefore / TIDY_AFTER_BUGS)) await tidyIndex(db);
    if (pending.length < BATCH_BUGS) return;
  }
}
