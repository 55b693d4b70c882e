import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { workerPath } from "@/lib/installation";
import { logFailure } from "@/lib/server/log";
import type { JobsWorkerData } from "./jobs.worker";

const RESTART_MS = 10_000;
const STOP_MS = 5000;

/** Runs the jobs in a thread, so that ranking and gates never hold up a page. Returns the function that stops it. */
export function startJobThread(workerData: JobsWorkerData): () => Promise<void> {
  let worker: Worker;
  let restart: NodeJS.Timeout | undefined;
  const start = (): void => {
    restart = undefined;
    worker = new Worker(workerPath("jobs"), { workerData }).on("error", (error) => {
      logFailure("job thread failed", error);
      restart = setTimeout(start, RESTART_MS).unref();
    });
  };
  start();
  return async () => {
    if (restart) return clearTimeout(restart);
    worker.postMessage("stop");
    await once(worker, "exit", { signal: AbortSignal.timeout(STOP_MS) }).catch(() => worker.terminate());
  };
}
