import { spawn } from "node:child_process";
import { mkdtemp, readdir, rm } from "node:fs/promises";
import type { Socket } from "node:net";
import { join, resolve } from "node:path";
import { threadId } from "node:worker_threads";
import { isRunning, startTimeOf } from "./process-state";

// These folders hold uploads and copies of the database, so none may outlive the process that made it.

const NAME = /^oopsdesk-temporary-(\d+)-(\d*)-/;

const watched = new Set<string>();

/** The shell waits on a pipe that closes however we end, even by `kill -9`. */
function removeWhenWeEnd(prefix: string): void {
  const janitor = spawn("/bin/sh", ["-c", 'read -r _; rm -rf -- "$0"*', prefix], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  // Without it, `removeLeftovers` does the work later.
  janitor.on("error", () => {}).unref();
  (janitor.stdin as Socket | null)?.unref();
}

/** Removes what a power cut left, which stops the janitor too. */
export async function removeLeftovers(parent: string): Promise<void> {
  for (const name of await readdir(parent).catch(() => [])) {
    const [, pid, startedAt] = NAME.exec(name) ?? [];
    if (!pid || isRunning({ pid: Number(pid), startedAt: startedAt || null })) continue;
    // It may be another user's.
    await rm(join(parent, name), { recursive: true, force: true }).catch(() => {});
  }
}

/** A private folder. Remove it when done; it goes by itself if the process ends first. */
export async function createTemporaryFolder(parent: string): Promise<string> {
  const prefix = resolve(parent, `oopsdesk-temporary-${process.pid}-${startTimeOf(process.pid) ?? ""}-${threadId}-`);
  if (!watched.has(prefix)) {
    watched.add(prefix);
    removeWhenWeEnd(prefix);
    await removeLeftovers(parent);
  }
  return mkdtemp(prefix);
}
