import { isBackupDue, writeDailyBackup } from "@/lib/db/backup/daily-backups";
import { openFolder } from "@/lib/db/embedded/open-folder";
import { vacuum } from "@/lib/db/housekeeping";
import type { Job } from "./job";

// What a Postgres server's own tools would do for the embedded database, which has neither fsync nor autovacuum.

/** So that a start, and the import that often follows it, are not slowed. */
const SETTLING_SECONDS = 600;
const VACUUM_SECONDS = 6 * 3600;
const BACKUPS_KEPT = 7;

let vacuumAt = SETTLING_SECONDS;

function backupsToKeep(): number {
  const given = process.env.OOPSDESK_BACKUPS ?? "";
  return /^\d+$/.test(given) ? Number(given) : BACKUPS_KEPT;
}

export const job: Job = {
  async due({ dataFolder }): Promise<string[]> {
    if (!dataFolder || process.uptime() < SETTLING_SECONDS) return [];
    if (process.uptime() >= vacuumAt) return ["vacuum"];
    return backupsToKeep() > 0 && isBackupDue(dataFolder, new Date()) ? ["backup"] : [];
  },

  async run(key, { db, dataFolder }): Promise<void> {
    if (key === "vacuum") {
      vacuumAt = process.uptime() + VACUUM_SECONDS;
      await vacuum(db);
    } else if (dataFolder) {
      const { url, close } = await openFolder(dataFolder);
      await writeDailyBackup(url, dataFolder, new Date(), backupsToKeep()).finally(close);
    }
  },
};
