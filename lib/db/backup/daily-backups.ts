import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { DAY_MS, formatDay } from "@/lib/text/dates";
import { writeBackup } from "./write-backup";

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
export async function writeDailyBackup(url: string, dataFolder: string, now: Date, keep: number): Promise<void> {
  // What a killed backup left behind.
  for (const name of readdirSync(dataFolder).filter((entry) => /^copy-\w{6}$/.test(entry))) {
    if (+now - statSync(join(dataFolder, name)).mtimeMs > DAY_MS) rmSync(join(dataFolder, name), { recursive: true });
  }
  mkdirSync(join(dataFolder, "backups"), { recursive: true, mode: 0o700 });
  await writeBackup(url, join(dataFolder, "backups", `oopsdesk-${formatDay(now)}.jsonl.gz`), dataFolder);
  for (const old of dailyBackups(dataFolder).slice(0, -keep)) rmSync(old);
}
