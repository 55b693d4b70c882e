import { PrismaPg } from "@prisma/adapter-pg";
import type { SqlDriverAdapterFactory } from "@prisma/driver-adapter-utils";
import pg from "pg";
import { Refusal } from "@/lib/errors";
import { type Prisma, PrismaClient } from "./generated/client";
import { SerialClient } from "./serial-client";
import { scopedAdapter } from "./visibility/scoped-adapter";

export type * from "./generated/client";
export { Prisma } from "./generated/client";

export type Database = PrismaClient;

/** The database, or an open transaction on it. */
export type Queryable = Prisma.TransactionClient;

// Every query here is short and its data mostly in memory. The defaults suit long ones on spinning disks: they compile a
// look-up for half a second, or start workers to scan a table that has an index.
const PLANNER_SETTINGS = "SET jit = off; SET random_page_cost = 1.1; SET max_parallel_workers_per_gather = 0";

function createPool(url: string): pg.Pool {
  // The adapter reads and writes times as UTC whatever the server's zone is.
  const pool = new pg.Pool({
    Client: SerialClient,
    onConnect: (client) => client.query(PLANNER_SETTINGS),
    connectionString: url,
    options: "-c TimeZone=UTC",
    max: 10,
    idleTimeoutMillis: 60_000,
  });
  // Each reader's client listens to it.
  pool.setMaxListeners(0);
  // A lost connection fails the query that was using it, and is replaced for the next.
  return pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
}

export function clientOver(adapter: SqlDriverAdapterFactory): Database {
  // The embedded database runs one transaction at a time, so waiting behind an import batch is normal.
  return new PrismaClient({ adapter, transactionOptions: { maxWait: 60_000, timeout: 300_000 } });
}

const pools = new WeakMap<Database, pg.Pool>();

export const poolOf = (db: Database): pg.Pool => pools.get(db) as pg.Pool;

/** A client that sees every row, for jobs and the command line. Readers get theirs from `databaseFor`. */
export function createDatabase(url: string): Database {
  const pool = createPool(url);
  const db = clientOver(scopedAdapter(new PrismaPg(pool, { disposeExternalPool: true }), null));
  pools.set(db, pool);
  return db;
}

// Not on globalThis: pages and routes are bundled apart, and a client rejects another bundle's SQL fragments.
let shared: Database | undefined;

/** The client for pages and routes. `serve` sets DATABASE_URL before it loads them. */
export function sharedDatabase(): Database {
  const url = process.env.DATABASE_URL;
  if (!url) throw new Refusal("unavailable", "No database is open. Start Oopsdesk with `npm start`.");
  shared ??= createDatabase(url);
  return shared;
}
