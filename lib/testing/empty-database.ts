import { hash, randomBytes } from "node:crypto";
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { lock } from "proper-lockfile";
import { type Connection, type FolderOptions, openFolder } from "@/lib/db/embedded/open-folder";
import { migrate, readMigrations } from "@/lib/db/migrate";
import { packageRoot } from "@/lib/installation";

/** DELETE with constraints off is far quicker than TRUNCATE on nearly empty tables. */
export const EMPTY_ALL_TABLES = `DO $$ DECLARE name text; BEGIN
  SET LOCAL session_replication_role = replica;
  FOR name IN SELECT relname FROM pg_class
    WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' AND relname <> '_prisma_migrations'
  LOOP
    EXECUTE format('DELETE FROM %I', name);
  END LOOP;
END $$`;

async function onServer(url: string, sql: string): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

const DUPLICATE_DATABASE = "42P04";

/** A new, empty database on that server; nothing else there is touched. One with a `keptName` is reused, and stays. */
export async function createServerDatabase(serverUrl: string, keptName?: string): Promise<Connection> {
  const name = keptName ?? `oopsdesk_test_${randomBytes(6).toString("hex")}`;
  await onServer(serverUrl, `CREATE DATABASE ${name}`).catch((error) => {
    if (!keptName || error.code !== DUPLICATE_DATABASE) throw error;
  });
  const url = Object.assign(new URL(serverUrl), { pathname: `/${name}` }).href;
  return { url, close: async () => (keptName ? undefined : onServer(serverUrl, `DROP DATABASE ${name} WITH (FORCE)`)) };
}

/** An empty database: on the test server if there is one, else embedded. */
export function createEmptyDatabase(options?: FolderOptions): Promise<Connection> {
  const serverUrl = process.env.TEST_DATABASE_URL;
  return serverUrl ? createServerDatabase(serverUrl) : createEmbeddedDatabase(options);
}

/**
 * Puts a migrated database without rows into a data folder. Making one takes many times as long as copying it, so one
 * is kept with the packages, and goes when they are installed again.
 */
export async function withBlankDatabase(folder: string): Promise<string> {
  const cache = join(packageRoot(), "node_modules/.cache/oopsdesk");
  const blank = join(
    cache,
    hash(
      "sha256",
      readMigrations()
        .map(({ checksum }) => checksum)
        .join(),
    ).slice(0, 12),
  );
  mkdirSync(cache, { recursive: true });
  if (!existsSync(blank)) {
    const unlock = await lock(cache, { stale: 60_000, retries: { retries: 1000, factor: 1, minTimeout: 200 } });
    if (!existsSync(blank)) {
      const unfinished = mkdtempSync(join(cache, "new-"));
      const { url, close } = await openFolder(unfinished, { purpose: "copy" });
      await migrate(url).finally(close);
      renameSync(unfinished, blank);
    }
    await unlock();
  }
  cpSync(join(blank, "database"), join(folder, "database"), { recursive: true });
  return folder;
}

export async function createEmbeddedDatabase(options?: FolderOptions): Promise<Connection> {
  const folder = mkdtempSync(join(tmpdir(), "oopsdesk-test-"));
  const { url, close } = await openFolder(await withBlankDatabase(folder), { isServer: true, ...options });
  return { url, close: () => close().then(() => rmSync(folder, { recursive: true })) };
}
