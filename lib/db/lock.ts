import type { Database, Queryable } from "./client";

/** Runs a transaction that waits for every other one under the same name, in any process. */
export function exclusively<T>(db: Database, name: string, work: (tx: Queryable) => Promise<T>): Promise<T> {
  return db.$transaction(async (tx) => {
    await lockUntilCommit(tx, name);
    return work(tx);
  });
}

export async function lockUntilCommit(tx: Queryable, name: string): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${name}, 0))`;
}
