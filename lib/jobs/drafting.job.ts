import { dueDraftRuns, runQueuedDraft } from "@/lib/services/drafting/run-queued-draft";
import type { Job } from "./job";

export const job: Job = {
  due: async ({ db }) => (await dueDraftRuns(db)).map(String),
  run: (key, { db, signal }) => runQueuedDraft(db, Number(key), signal),
};
