import { createWriteStream } from "node:fs";
import { cp, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type pg from "pg";
import { Refusal } from "@/lib/errors";
import { createTemporaryFolder } from "@/lib/input/temporary-folder";
import { openFolder, POSTGRES_FOLDER } from "../embedded/open-folder";
import { inRawTransaction } from "../migrate";
import { syncPath } from "../sync-path";
import { BACKUP_FORMAT, BACKUP_VERSION, type Header, type Marker, ownTables } from "./format";
import { tableRows } from "./table-rows";

/** What lets someone sign in stays out, so that reading a backup is no way in. No job is running in a restored one. */
const KEPT_ROWS: Record<string, string> = {
  Session: "false",
  Setting: "key NOT IN ('cookieKey', 'sessionSecret')",
  JobClaim: "false",
  // Restoring the other tables writes these anew.
  WriteStamp: "false",
};

const line = (value: Header | Marker): string => `${JSON.stringify(value)}\n`;

async function* backupLines(client: pg.Client, tally: { rows: number }): AsyncGenerator<string> {
  await client.query("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY");
  const tables = await ownTables(client);
  if (tables.length === 0) throw new Refusal("not_found", "This database holds no Oopsdesk data.");
  const { rows: migrations } = await client.query(
    "SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE finished_at IS NOT NULL ORDER BY 1",
  );
  yield line({ format: BACKUP_FORMAT, version: BACKUP_VERSION, createdAt: new Date().toISOString(), migrations });
  for (const table of tables) {
    yield line(["table", table]);
    yield* tableRows(client, table, KEPT_ROWS[table] ?? "true", tally);
  }
  const { rows: sequences } = await client.query(
    `SELECT sequencename::text AS name, last_value::text AS value FROM pg_sequences
     WHERE schemaname = current_schema() AND last_value IS NOT NULL AND split_part(sequencename, '_', 1) = ANY($1)`,
    [tables],
  );
  for (const { name, value } of sequences) yield line(["sequence", name, value]);
  yield line(["end", tally.rows]);
}

async function dump(url: string, path: string): Promise<number> {
  const aside = await createTemporaryFolder(dirname(path));
  const unfinished = join(aside, "backup");
  const tally = { rows: 0 };
  try {
    // It holds password hashes and unfixed crashes.
    const openFile = (): NodeJS.WritableStream => createWriteStream(unfinished, { mode: 0o600, flush: true });
    await inRawTransaction(url, (client) => pipeline(backupLines(client, tally), createGzip({ level: 3 }), openFile()));
    await rename(unfinished, path);
    syncPath(dirname(path));
    return tally.rows;
  } finally {
    await rm(aside, { recursive: true, force: true });
  }
}

/**
 * Writes one consistent state of the database, and returns its row count. The file appears whole or not at all.
 * Pass the embedded database's folder when others are using it: they then wait for a file copy, not for the whole dump.
 */
export async function writeBackup(url: string, path: string, busyFolder: string | null = null): Promise<number> {
  if (!busyFolder) return dump(url, path);
  const copy = await createTemporaryFolder(busyFolder);
  try {
    // An open transaction holds the only backend, so nothing writes during the copy.
    await inRawTransaction(url, async (client) => {
      await client.query("CHECKPOINT");
      await cp(join(busyFolder, POSTGRES_FOLDER), join(copy, POSTGRES_FOLDER), { recursive: true });
    });
    const snapshot = await openFolder(copy, { purpose: "copy" });
    return await dump(snapshot.url, path).finally(snapshot.close);
  } finally {
    await rm(copy, { recursive: true, force: true });
  }
}
