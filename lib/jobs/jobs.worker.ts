import { parentPort, workerData } from "node:worker_threads";
import { createDatabase } from "@/lib/db/client";
import { runJobs } from "./run-jobs";

export type JobsWorkerData = { url: string; dataFolder: string | null };

const { url, dataFolder } = workerData as JobsWorkerData;
const stopping = new AbortController();
parentPort?.once("message", () => stopping.abort());

const db = createDatabase(url);
await runJobs({ db, dataFolder, signal: stopping.signal });
await db.$disconnect();
process.exit(0);
