import { execFile } from "node:child_process";
import { mkdir, readdir, readFile, realpath, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import lockfile from "proper-lockfile";
import { messageOf, Refusal } from "@/lib/errors";
import type { RunnerSettings } from "./settings";

/** The folder may hold the user's other things, which are never removed. */
const ENTRY = /^kernel-[0-9a-f]{24}$/;
/** Holds the entry's size, and its date is the last use. */
const USAGE_FILE = "bytes";
const STALE_LOCK_MS = 60_000;
const RETRY_MS = 1000;

export const execute = promisify(execFile);

/** A build may have taken away its own folders' permissions. */
export async function removeBuildFolder(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true });
  await remove().catch(async () => {
    await execute("find", [folder, "-type", "d", "-exec", "chmod", "u+rwx", "{}", ";"]);
    await remove();
  });
}

/** Kernel builds by key, within a limit. One build uses every core, so processes that share it take turns. */
export class BuildCache {
  constructor(
    private readonly settings: RunnerSettings["cache"],
    private readonly onWait?: () => unknown,
    private readonly stop?: AbortSignal,
  ) {}

  private async lock(): Promise<() => Promise<void>> {
    const { folder } = this.settings;
    for (let tries = 0; ; tries++) {
      try {
        await mkdir(folder, { recursive: true, mode: 0o700 });
        // A lock is lost only when the machine has slept, and the build in hand is then still the only one.
        const options = { lockfilePath: join(folder, "lock"), stale: STALE_LOCK_MS, onCompromised: () => {} };
        return await lockfile.lock(folder, options);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "ELOCKED")
          throw new Refusal("unavailable", `Builds cannot be kept: ${messageOf(error)}. Set OOPSDESK_BUILD_CACHE.`);
      }
      if (tries === 0) await this.onWait?.();
      await sleep(RETRY_MS, undefined, { signal: this.stop });
    }
  }

  /** Lends the folder of a key, given as a hash. Afterwards the builds used longest ago go, until the rest fit. */
  async using<Result>(key: string, work: (entry: string) => Promise<Result>): Promise<Result> {
    const release = await this.lock();
    try {
      const entry = join(await realpath(this.settings.folder), `kernel-${key.slice(0, 24)}`);
      await mkdir(entry, { recursive: true });
      return await work(entry).finally(async () => {
        const { stdout } = await execute("du", ["-sk", entry]);
        await writeFile(join(entry, USAGE_FILE), String(Number.parseInt(stdout, 10) * 1024));
        await this.trim();
      });
    } finally {
      await release().catch(() => {});
    }
  }

  private async trim(): Promise<void> {
    const entries = [];
    for (const name of (await readdir(this.settings.folder)).filter((one) => ENTRY.test(one))) {
      const folder = join(this.settings.folder, name);
      const usage = await stat(join(folder, USAGE_FILE)).catch(() => null);
      // Without the file, its process was killed, and what it left is of unknown size.
      const bytes = usage ? Number(await readFile(join(folder, USAGE_FILE), "utf8")) : Number.POSITIVE_INFINITY;
      entries.push({ folder, bytes, usedAt: usage?.mtimeMs ?? 0 });
    }
    let total = 0;
    for (const { folder, bytes } of entries.sort((a, b) => b.usedAt - a.usedAt)) {
      total += bytes;
      if (!(total <= this.settings.bytes)) await removeBuildFolder(folder);
    }
  }
}
