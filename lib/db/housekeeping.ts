import { Prisma, type Queryable } from "./client";

// What autovacuum does on a server, and the embedded database never does by itself. One table at a time, since on the
// embedded database every page waits for the statement that is running.

/** Sampling a table of fewer pages takes no time worth saving. */
const LARGE_PAGES = 1000;
const NOTABLE_GROWTH = 1.1;

async function forTables(db: Queryable, command: (table: string) => string, chosen: Prisma.Sql): Promise<void> {
  const tables = await db.$queryRaw<{ name: string }[]>`
    SELECT oid::regclass::text AS name FROM pg_class
    WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace AND (${chosen})`;
  for (const { name } of tables) await db.$executeRaw(Prisma.raw(command(name)));
}

/** Without fresh statistics the planner scans whole tables. A large table that has hardly grown keeps those it has. */
export function refreshStatistics(db: Queryable): Promise<void> {
  const pages = Prisma.sql`pg_relation_size(oid) / current_setting('block_size')::float8`;
  return forTables(
    db,
    // A fifth of the usual sample, which takes a fifth of the time.
    (table) => `DO $$ BEGIN SET LOCAL default_statistics_target = 20; ANALYZE ${table}; END $$`,
    Prisma.sql`relpages < ${LARGE_PAGES} OR ${pages} > relpages * ${NOTABLE_GROWTH}::float8`,
  );
}

export function vacuum(db: Queryable): Promise<void> {
  return forTables(db, (table) => `VACUUM ANALYZE ${table}`, Prisma.sql`true`);
}
