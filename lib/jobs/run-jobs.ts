import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { CLAIM_SECONDS, holdClaim } from "@/lib/db/queries/job-claims";
import { packageRoot } from "@/lib/installation";
import { log, logFailure } from "@/lib/server/log";
import { isImporting } from "@/lib/services/import/import-runs";
import type { Job, JobContext } from "./job";

const IDLE_MS = 2000;
const RENEWAL_MS = (CLAIM_SECONDS * 1000) / 4;
const LONGEST_BACKOFF_MS = 5 * 60_000;

async function loadJobs(): Promise<Map<string, Job>> {
  const folder = join(packageRoot(), "dist/jobs");
  const jobs = new Map<string, Job>();
  for (const file of existsSync(folder) ? readdirSync(folder) : []) {
    jobs.set(file.replace(/\.mjs$/, ""), (await import(pathToFileURL(join(folder, file)).href)).job);
  }
  return jobs;
}

/** False when another worker has it. */
async function runUnlessHeld(name: string, job: Job, key: string, context: JobContext): Promise<boolean> {
  const claim = { work: `${name} ${key}`, holder: randomUUID() };
  if (!(await holdClaim(context.db, claim))) return false;
  const run = new AbortController();
  const stop = (): void => run.abort();
  context.signal.addEventListener("abort", stop);
  let renewal: Promise<unknown> | undefined;
  const heartbeat = setInterval(() => {
    renewal = holdClaim(context.db, claim).then(
      (isHeld) => isHeld || stop(),
      () => {},
    );
  }, RENEWAL_MS);
  const startedAt = performance.now();
  try {
    // Another worker may have finished it between our look and our claim.
    if (!(await job.due(context)).includes(key)) return true;
    await job.run(key, { ...context, signal: run.signal });
    log("info", "job done", { job: name, key, ms: Math.round(performance.now() - startedAt) });
    return true;
  } finally {
    clearInterval(heartbeat);
    context.signal.removeEventListener("abort", stop);
    await renewal;
    await context.db.jobClaim.deleteMany({ where: claim });
  }
}

/** Runs the first of these keys that no other worker has. False if there is none. */
export async function runOneOf(name: string, job: Job, keys: string[], context: JobContext): Promise<boolean> {
  for (const key of keys) if (await runUnlessHeld(name, job, key, context)) return true;
  return false;
}

async function keepRunning(name: string, job: Job, context: JobContext, untilIdle: boolean): Promise<void> {
  let failures = 0;
  while (!context.signal.aborted) {
    let pause = IDLE_MS;
    try {
      const keys = await job.due(context);
      if (keys.length === 0 && untilIdle) return;
      // On the embedded database, jobs would take most of its time from an import, to work on what is about to change.
      const mustWait = keys.length > 0 && context.dataFolder !== null && (await isImporting(context.db));
      if (!mustWait && (await runOneOf(name, job, keys, context))) pause = 50;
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
export async function runJobs(context: JobContext, untilIdle = false): Promise<void> {
  // Each job listens to it, which Node would take for a leak.
  setMaxListeners(0, context.signal);
  await Promise.all([...(await loadJobs())].map(([name, job]) => keepRunning(name, job, context, untilIdle)));
}
