import { soughtRevision } from "@/lib/db/queries/trees";
import { readTree } from "@/lib/services/fates/read-tree";
import { treesWithEnvironment } from "@/lib/services/fates/trees";
import type { Job } from "./job";

/** New data is looked for soon. The clone may have been fetched, so it is asked now and then anyway. */
const PAUSE_MS = { changed: 3000, unchanged: 60_000 };
/** A fix for an old commit means a long search, and mail keeps coming. So a tree rests longer than it was read. */
const REST_PER_WORK = 4;

const workedMs = new Map<number, number>();

export const job: Job = {
  async due({ db }): Promise<string[]> {
    const trees = await treesWithEnvironment(db);
    const revision = trees.length > 0 ? await soughtRevision(db) : "";
    return trees.flatMap(({ id, checkedAt, problem, ...tree }) => {
      const pause = PAUSE_MS[tree.revision === revision || (problem && tree.head) ? "unchanged" : "changed"];
      const rest = Math.max(pause, (workedMs.get(id) ?? 0) * REST_PER_WORK);
      return !checkedAt || Date.now() - +checkedAt > rest ? [String(id)] : [];
    });
  },
  async run(key, { db, signal }): Promise<void> {
    const start = Date.now();
    await readTree(db, Number(key), signal);
    workedMs.set(Number(key), Date.now() - start);
  },
};
