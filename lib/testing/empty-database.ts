import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { type Connection, openFolder } from "@/lib/db/embedded/open-folder";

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
export function createEmptyDatabase(): Promise<Connection> {
  const serverUrl = process.env.TEST_DATABASE_URL;
  return serverUrl ? createServerDatabase(serverUrl) : createEmbeddedDatabase();
}

export async function createEmbeddedDatabase(): Promise<Connection> {
  const folder = mkdtempSync(join(tmpdir(), "oopsdesk-test-"));
  const { url, close } = await openFolder(folder, { isServer: true });
  return { url, close: () => close().then(() => rmSync(folder, { recursive: true })) };
}
