import { hasPendingMatches, matchPending } from "@/lib/services/suggestions/match-pending";
import type { Job } from "./job";

export const job: Job = {
  due: async ({ db }) => ((await hasPendingMatches(db)) ? ["all"] : []),
  run: (_, { db, signal }) => matchPending(db, signal),
};
