import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { DAY_MS, formatDay } from "@/lib/text/dates";
import { syncPath } from "../sync-path";

const BACKUP_NAME = /^oopsdesk-\d{4}-\d\d-\d\d\.jsonl\.gz$/;

/** Oldest first. */
function dailyBackups(dataFolder: string): string[] {
  const folder = join(dataFolder, "backups");
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => BACKUP_NAME.test(name)) : [];
  return names.sort().map((name) => join(folder, name));
}

export function isBackupDue(dataFolder: string, now: Date): boolean {
  const newest = dailyBackups(dataFolder).at(-1);
  return !newest || +now - statSync(newest).mtimeMs >= DAY_MS;
}

/** Old backups go only after the new one is whole. */
export async function writeDailyBackup(
  dataFolder: string,
  now: Date,
  keep: number,
  write: (path: string) => Promise<unknown>,
): Promise<void> {
  mkdirSync(join(dataFolder, "backups"), { recursive: true, mode: 0o700 });
  syncPath(dataFolder);
  await write(join(dataFolder, "backups", `oopsdesk-${formatDay(now)}.jsonl.gz`));
  for (const old of dailyBackups(dataFolder).slice(0, -keep)) rmSync(old);
}
