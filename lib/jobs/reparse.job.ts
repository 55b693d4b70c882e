import { continueReparse, latestReparse } from "@/lib/services/parsing/reparse-run";
import type { Job } from "./job";

export const job: Job = {
  due: async ({ db }) => (((await latestReparse(db))?.stage ?? "done") === "done" ? [] : ["all"]),
  run: (_, { db, signal }) => continueReparse(db, signal),
};
