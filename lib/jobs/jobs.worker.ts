import { parentPort, workerData } from "node:worker_threads";
import { createDatabase } from "@/lib/db/client";
import { urlForJobs } from "@/lib/db/embedded/backend-url";
import { runJobs } from "./run-jobs";

export type JobsWorkerData = { url: string; dataFolder: string | null };

const { url, dataFolder } = workerData as JobsWorkerData;
const stopping = new AbortController();
parentPort?.once("message", () => stopping.abort());

const db = createDatabase(urlForJobs(url));
await runJobs({ db, dataFolder, signal: stopping.signal });
await db.$disconnect();
process.exit(0);
