import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { isBackupDue, writeDailyBackup } from "@/lib/db/backup/daily-backups";
import type { Database } from "@/lib/db/client";
import { vacuum } from "@/lib/db/housekeeping";
import { packageRoot } from "@/lib/installation";
import type { Job } from "./job";

// What a Postgres server's own tools would do for the embedded database, which has no autovacuum.

/** Soon, since someone may run the server for only a minute a day, but after their first page. */
const FIRST_BACKUP_SECONDS = 10;
/** So that a start, and the import that often follows it, are not slowed. */
const FIRST_VACUUM_SECONDS = 600;
const VACUUM_SECONDS = 6 * 3600;
const BACKUPS_KEPT = 7;

let vacuumAt = FIRST_VACUUM_SECONDS;

function backupsToKeep(): number {
  const given = process.env.OOPSDESK_BACKUPS ?? "";
  return /^\d+$/.test(given) ? Number(given) : BACKUPS_KEPT;
}

/** A backup of nothing would put off the first useful one by a day. */
async function holdsData(db: Database): Promise<boolean> {
  const select = { id: true };
  return Boolean((await db.bug.findFirst({ select })) ?? (await db.message.findFirst({ select })));
}

/** In a process of its own, which gives all of its memory back. */
function runBackupCommand(dataFolder: string, path: string, signal: AbortSignal): Promise<unknown> {
  const args = [join(packageRoot(), "bin/oopsdesk.mjs"), "backup", "--replace", "--data", dataFolder, "--", path];
  return promisify(execFile)(process.execPath, args, { env: { ...process.env, DATABASE_URL: "" }, signal });
}

export const job: Job = {
  async due({ db, dataFolder }): Promise<string[]> {
    if (!dataFolder || process.uptime() < FIRST_BACKUP_SECONDS) return [];
    if (process.uptime() >= vacuumAt) return ["vacuum"];
    return backupsToKeep() > 0 && isBackupDue(dataFolder, new Date()) && (await holdsData(db)) ? ["backup"] : [];
  },

  async run(key, { db, dataFolder, signal }): Promise<void> {
    if (key === "vacuum") {
      vacuumAt = process.uptime() + VACUUM_SECONDS;
      await vacuum(db);
    } else if (dataFolder) {
      await writeDailyBackup(dataFolder, new Date(), backupsToKeep(), (path) =>
        runBackupCommand(dataFolder, path, signal),
      );
    }
  },
};
