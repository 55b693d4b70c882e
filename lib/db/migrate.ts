import { createHash, randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { messageOf, Refusal } from "@/lib/errors";
import { packageRoot } from "@/lib/installation";

export type Migration = { name: string; sql: string; checksum: string };

// The table and the lock are Prisma's own, so that `prisma migrate` accepts the result.
const PRISMA_LOCK_ID = 72707369;
const CREATE_HISTORY = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id VARCHAR(36) PRIMARY KEY,
    checksum VARCHAR(64) NOT NULL,
    finished_at TIMESTAMPTZ,
    migration_name VARCHAR(255) NOT NULL,
    logs TEXT,
    rolled_back_at TIMESTAMPTZ,
    started_at TIMESTAMPTZ NOT NULL DEFAULT now(),
    applied_steps_count INTEGER NOT NULL DEFAULT 0
  )`;

const DISK_FULL = "53100";

export function migrationsFolder(): string {
  return join(packageRoot(), "prisma/migrations");
}

export function readMigrations(): Migration[] {
  return readdirSync(migrationsFolder(), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => entry.name)
    .sort()
    .map((name) => {
      // A checkout made with CRLF line ends must give the same checksum.
      const sql = readFileSync(join(migrationsFolder(), name, "migration.sql"), "utf8").replaceAll("\r\n", "\n");
      return { name, sql, checksum: createHash("sha256").update(sql).digest("hex") };
    });
}

/** Refuses a history that this release did not write, and returns what is still to apply. */
export function pendingMigrations(applied: { name: string; checksum: string }[], known: Migration[]): Migration[] {
  for (const { name, checksum } of applied) {
    const migration = known.find((candidate) => candidate.name === name);
    if (!migration) {
      throw new Refusal(
        "conflict",
        `This data was written by a newer Oopsdesk (migration ${name}). Upgrade to open it.`,
      );
    }
    if (migration.checksum !== checksum) {
      throw new Refusal("conflict", `Migration ${name} differs from the one that this data was written with.`);
    }
  }
  return known.filter(({ name }) => !applied.some((done) => done.name === name));
}

/** Runs inside the caller's transaction. */
export async function applyMigrations(client: pg.Client, known: Migration[]): Promise<void> {
  await client.query("SELECT pg_advisory_xact_lock($1)", [PRISMA_LOCK_ID]);
  await client.query(CREATE_HISTORY);
  const { rows } = await client.query(
    "SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE finished_at IS NOT NULL",
  );
  for (const { name, sql, checksum } of pendingMigrations(rows, known)) {
    await client.query(sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), checksum, name],
    );
  }
}

/** One transaction on a connection of its own, for work that Prisma cannot express. */
export async function inRawTransaction<T>(url: string, work: (client: pg.Client) => Promise<T>): Promise<T> {
  const client = new pg.Client({ connectionString: url, options: "-c TimeZone=UTC", connectionTimeoutMillis: 60_000 });
  // A lost connection also fails the running query, which reports it.
  client.on("error", () => {});
  try {
    await client.connect();
  } catch (error) {
    if ((error as pg.DatabaseError).code === DISK_FULL)
      throw new Refusal("unavailable", "The disk is full. Free some space and try again.");
    const cause = messageOf(error) || (error as NodeJS.ErrnoException).code;
    throw new Refusal("unavailable", `Cannot connect to the database: ${cause}. Check DATABASE_URL.`);
  }
  try {
    await client.query("BEGIN");
    const result = await work(client);
    await client.query("COMMIT");
    return result;
  } finally {
    await client.end();
  }
}

/** All pending migrations or none, once, however many processes start together. */
export function migrate(url: string): Promise<void> {
  return inRawTransaction(url, (client) => applyMigrations(client, readMigrations()));
}
