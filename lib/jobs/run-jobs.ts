import { setMaxListeners } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { CLAIM_SECONDS, type Claim, Queue } from "@/lib/db/queue";
import { packageRoot } from "@/lib/installation";
import { log, logFailure } from "@/lib/server/log";
import type { Job, JobContext } from "./job";

const IDLE_MS = 2000;
const LONGEST_BACKOFF_MS = 5 * 60_000;

async function loadJobs(): Promise<Map<string, Job>> {
  const folder = join(packageRoot(), "dist/jobs");
  const jobs = new Map<string, Job>();
  for (const file of existsSync(folder) ? readdirSync(folder) : []) {
    jobs.set(file.replace(/\.mjs$/, ""), (await import(pathToFileURL(join(folder, file)).href)).job);
  }
  return jobs;
}

async function runClaimed(queue: Queue, name: string, job: Job, claim: Claim, context: JobContext): Promise<void> {
  const run = new AbortController();
  const stop = (): void => run.abort();
  context.signal.addEventListener("abort", stop);
  const heartbeat = setInterval(
    () =>
      queue.renew(name, claim).then(
        (isHeld) => isHeld || stop(),
        () => {},
      ),
    (CLAIM_SECONDS * 1000) / 4,
  );
  const startedAt = performance.now();
  try {
    // Another worker may have finished it between our look and our claim.
    if (!(await job.due(context)).includes(claim.key)) return;
    await job.run(claim.key, { ...context, signal: run.signal });
    log("info", "job done", { job: name, key: claim.key, ms: Math.round(performance.now() - startedAt) });
  } finally {
    clearInterval(heartbeat);
    context.signal.removeEventListener("abort", stop);
    await queue.release(name, claim);
  }
}

async function keepRunning(
  queue: Queue,
  name: string,
  job: Job,
  context: JobContext,
  untilIdle: boolean,
): Promise<void> {
  let failures = 0;
  while (!context.signal.aborted) {
    let pause = IDLE_MS;
    try {
      const keys = await job.due(context);
      if (keys.length === 0 && untilIdle) return;
      const claim = keys.length > 0 ? await queue.claim(name, keys) : undefined;
      if (claim) await runClaimed(queue, name, job, claim, context);
      if (claim) pause = 50;
      failures = 0;
    } catch (error) {
      if (untilIdle) throw error;
      if (!context.signal.aborted) logFailure("job failed", error, { job: name });
      pause = Math.min(IDLE_MS * 2 ** failures++, LONGEST_BACKOFF_MS);
    }
    await sleep(pause, undefined, { signal: context.signal }).catch(() => {});
  }
}

/** Runs every job until the signal is aborted or, with `untilIdle`, until each has nothing left to do. */
export async function runJobs(url: string, context: JobContext, untilIdle = false): Promise<void> {
  const jobs = await loadJobs();
  // Each job listens to it, which Node would take for a leak.
  setMaxListeners(0, context.signal);
  const queue = await Queue.open(url, context.db, [...jobs.keys()], (error) => logFailure("queue failed", error));
  try {
    await Promise.all([...jobs].map(([name, job]) => keepRunning(queue, name, job, context, untilIdle)));
  } finally {
    await queue.close();
  }
}
