import { chunked } from "@/lib/collections";
import { measurePostings, waitingPostings } from "@/lib/services/desk-check/measure-postings";
import type { Job } from "./job";

const POSTINGS_AT_ONCE = 200;

/** Runs the gates on each posting that is new, has changed, or was measured by older gates or without the tree. */
export const job: Job = {
  async due({ db }): Promise<string[]> {
    return (await waitingPostings(db, 1)).length > 0 ? ["all"] : [];
  },
  async run(_key, { db, signal }): Promise<void> {
    while (!signal.aborted) {
      const waiting = await waitingPostings(db, POSTINGS_AT_ONCE);
      if (waiting.length === 0) return;
      for (const some of chunked(waiting, 10)) if (!signal.aborted) await measurePostings(db, some);
    }
  },
};
