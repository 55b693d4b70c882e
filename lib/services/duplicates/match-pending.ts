import type { Database } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import { restartMatching } from "@/lib/db/queries/pending-matches";
import { tidyIndex } from "@/lib/db/queries/similarity-index";
import { BatchSize } from "@/lib/services/batch-size";
import { readSetting, writeSetting } from "@/lib/services/settings";
import { MODEL_VERSION } from "@/lib/similarity/rank";
import { INDEX_LOCK, matchBatch } from "./match-batch";
import { INDEX_STATE, StoredIndex } from "./stored-index";

/** Writing a batch is about a third of its time. */
const BATCH_BUGS = { least: 16, most: 200, milliseconds: 1000 };
/** A run keeps what it has read of the index, so it ends after this many bugs to give the memory back. */
const BUGS_PER_RUN = 4000;
/** A larger index takes longer to tidy, and is tidied less often. */
const TIDY_AFTER = { bugs: 400, perIndexed: 8000 };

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
  const batchSize = new BatchSize(BATCH_BUGS);
  const tidyEvery = TIDY_AFTER.bugs * (1 + Math.floor(index.size / TIDY_AFTER.perIndexed));
  for (let done = 0; done < BUGS_PER_RUN && !signal?.aborted; ) {
    const take = batchSize.count;
    const pending = await db.pendingMatch.findMany({ orderBy: [{ firstSeenAt: "asc" }, { bugId: "asc" }], take });
    const sizeBefore = index.size;
    if (pending.length === 0 || !(await batchSize.time(pending.length, () => matchBatch(db, index, pending)))) return;
    if (Math.floor(index.size / tidyEvery) > Math.floor(sizeBefore / tidyEvery)) await tidyIndex(db);
    if (pending.length < take) return;
    done += pending.length;
  }
}
