import type { Database } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import { restartMatching } from "@/lib/db/queries/pending-matches";
import { tidyIndex } from "@/lib/db/queries/suggestion-index";
import { BatchSize } from "@/lib/services/batch-size";
import { readSetting, writeSetting } from "@/lib/services/settings";
import { MODEL_VERSION } from "@/lib/suggestions/rank";
import { INDEX_LOCK, matchBatch } from "./match-batch";
import { matchPatches } from "./match-patches";
import { INDEX_STATE, StoredIndex } from "./stored-index";

/** Writing a batch is about a third of its time. */
const BATCH_BUGS = { least: 16, most: 200, writingShare: 1 / 3 };
/** A run keeps what it has read of the index, so it ends after this many bugs to give the memory back. */
const BUGS_PER_RUN = 2000;
/** A larger index takes longer to tidy, and is tidied less often. */
const TIDY_AFTER = { bugs: 400, perIndexed: 8000 };

/** Patches are stored under one lock, so no lower id can still be on its way. */
async function patchesAfter(db: Database, lastId: number, take: number): Promise<number[]> {
  const patches = await db.patch.findMany({
    where: { id: { gt: lastId } },
    select: { id: true },
    orderBy: { id: "asc" },
    take,
  });
  return patches.map(({ id }) => id);
}

export async function hasPendingMatches(db: Database): Promise<boolean> {
  if (await db.pendingMatch.findFirst({ select: { bugId: true } })) return true;
  const { modelVersion, lastPatchId } = await readSetting(db, INDEX_STATE);
  return modelVersion !== MODEL_VERSION || (await patchesAfter(db, lastPatchId, 1)).length > 0;
}

/** Profiles are made for one model, so a new one starts the index again. Decisions are not touched. */
function adoptModel(db: Database): Promise<void> {
  return exclusively(db, INDEX_LOCK, async (tx) => {
    const { modelVersion, revision } = await readSetting(tx, INDEX_STATE);
    if (modelVersion === MODEL_VERSION) return;
    await restartMatching(tx);
    await writeSetting(tx, INDEX_STATE, {
      ...INDEX_STATE.fallback,
      modelVersion: MODEL_VERSION,
      revision: revision + 1,
    });
  });
}

/** Computes suggestions for some of what is waiting: bugs, the oldest first, and then patches. */
export async function matchPending(db: Database, signal?: AbortSignal): Promise<void> {
  let index = await StoredIndex.open(db);
  if (!index.isCurrent) index = await adoptModel(db).then(() => StoredIndex.open(db));
  const batchSize = new BatchSize(db, BATCH_BUGS);
  const tidyEvery = TIDY_AFTER.bugs * (1 + Math.floor(index.size / TIDY_AFTER.perIndexed));
  for (let done = 0; done < BUGS_PER_RUN && !signal?.aborted; ) {
    const take = batchSize.count;
    const pending = await db.pendingMatch.findMany({ orderBy: [{ firstSeenAt: "asc" }, { bugId: "asc" }], take });
    const patchIds = pending.length > 0 ? [] : await patchesAfter(db, index.lastPatchId, take);
    const count = pending.length + patchIds.length;
    const sizeBefore = index.size;
    const match = (): Promise<boolean> =>
      pending.length > 0 ? matchBatch(db, index, pending) : matchPatches(db, index, patchIds);
    if (count === 0 || !(await batchSize.time(count, match))) return;
    if (Math.floor(index.size / tidyEvery) > Math.floor(sizeBefore / tidyEvery)) await tidyIndex(db);
    done += count;
  }
}
