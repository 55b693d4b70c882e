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

/** A new, empty database on the server that TEST_DATABASE_URL names; nothing else there is touched. */
export async function createServerDatabase(serverUrl: string): Promise<Connection> {
  const name = `oopsdesk_test_${randomBytes(6).toString("hex")}`;
  await onServer(serverUrl, `CREATE DATABASE ${name}`);
  const url = Object.assign(new URL(serverUrl), { pathname: `/${name}` }).href;
  return { url, close: () => onServer(serverUrl, `DROP DATABASE ${name} WITH (FORCE)`) };
}

/** An empty database: on the test server if there is one, else embedded. */
export async function createEmptyDatabase(): Promise<Connection> {
  if (process.env.TEST_DATABASE_URL) return createServerDatabase(process.env.TEST_DATABASE_URL);
  const folder = mkdtempSync(join(tmpdir(), "oopsdesk-test-"));
  const { url, close } = await openFolder(folder, { isServer: true });
  return { url, close: () => close().then(() => rmSync(folder, { recursive: true })) };
}
