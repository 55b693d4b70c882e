import { dueTests, runQueuedTest } from "@/lib/services/test-jobs/run-queued-test";
import type { Job } from "./job";

export const job: Job = {
  due: async ({ db }) => (await dueTests(db)).map(String),
  run: (key, { db, signal, dataFolder }) => runQueuedTest(db, Number(key), signal, dataFolder),
};
