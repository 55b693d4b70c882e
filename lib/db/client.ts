import { PrismaPg } from "@prisma/adapter-pg";
import { Refusal } from "@/lib/errors";
import { type Prisma, PrismaClient } from "./generated/client";

export type * from "./generated/client";
export { Prisma } from "./generated/client";

export type Database = PrismaClient;

/** The database, or an open transaction on it. */
export type Queryable = Prisma.TransactionClient;

export function createDatabase(url: string): Database {
  const adapter = new PrismaPg(
    // The adapter reads and writes times as UTC whatever the server's zone is.
    { connectionString: url, options: "-c TimeZone=UTC", max: 10, idleTimeoutMillis: 60_000 },
    // A connection lost while idle is replaced on the next query.
    { onPoolError: () => {} },
  );
  // The embedded database runs one transaction at a time, so waiting behind an import batch is normal.
  return new PrismaClient({ adapter, transactionOptions: { maxWait: 60_000, timeout: 300_000 } });
}

const shared = globalThis as { oopsdeskDatabase?: Database };

/** The web process's one client. `serve` sets DATABASE_URL before it loads the pages. */
export function sharedDatabase(): Database {
  const url = process.env.DATABASE_URL;
  if (!url) throw new Refusal("unavailable", "No database is open. Start Oopsdesk with `npm start`.");
  shared.oopsdeskDatabase ??= createDatabase(url);
  return shared.oopsdeskDatabase;
}
