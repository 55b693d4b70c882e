import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { workerPath } from "@/lib/installation";
import { logFailure } from "@/lib/server/log";
import type { DatabaseWorkerData, StopMode } from "./database.worker";

/** Runs the database, and starts it again whenever it fails. Resolves to the function that stops it. */
export async function startDatabaseThread(
  place: Omit<DatabaseWorkerData, "isRestart">,
  stopMode: StopMode,
): Promise<() => Promise<void>> {
  const start = (isRestart: boolean): Worker =>
    new Worker(workerPath("database"), { workerData: { ...place, isRestart } });
  let worker = start(false);
  await once(worker, "message");
  let isReady = true;
  let onStopped: (() => void) | undefined;
  const watch = (): void => {
    worker.on("error", (error) => logFailure("embedded database failed", error));
    worker.on("exit", () => {
      if (onStopped) return onStopped();
      isReady = false;
      worker = start(true).on("message", () => {
        isReady = true;
      });
      watch();
    });
  };
  watch();
  return () =>
    new Promise((resolve) => {
      onStopped = resolve;
      // Replaying the log can be cut off anywhere.
      if (isReady) worker.postMessage(stopMode);
      else void worker.terminate();
    });
}
