import { measurePosting, waitingPostings } from "@/lib/services/desk-check/measure-postings";
import type { Job } from "./job";

const POSTINGS_PER_RUN = 200;

/** Runs the gates on each posting that is new, has changed, or was measured by older gates or without the tree. */
export const job: Job = {
  async due({ db }): Promise<string[]> {
    return (await waitingPostings(db, 1)).length > 0 ? ["all"] : [];
  },
  async run(_key, { db, signal }): Promise<void> {
    for (
      let ids = await waitingPostings(db, POSTINGS_PER_RUN);
      ids.length > 0;
      ids = await waitingPostings(db, POSTINGS_PER_RUN)
    ) {
      for (const id of ids) {
        if (signal.aborted) return;
        await measurePosting(db, id);
      }
    }
  },
};
