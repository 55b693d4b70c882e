import { hash } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import { deflateSync, inflateSync } from "node:zlib";
import type { Database, Prisma, Queryable } from "@/lib/db/client";
import { isOnlyOutdated } from "@/lib/db/queries/data-version";
import { read } from "@/lib/db/read";
import { scopeNameOf } from "@/lib/db/visibility/scoped-database";
import { logFailure } from "@/lib/server/log";

// Reports that add up everything. Each result is stored, for all servers, until its data changes.

/** Waits grow with the clock, and are shown to a tenth of a day. */
const FRESH_MS = 30 * 60_000;
/** A page waits for a report that takes no longer than this. */
const PATIENCE_MS = 60;
/** However often the data changes, renewing in the background takes at most one part in this many of the time. */
const RENEWAL_SHARE = 5;

/** `outdatedAt` is when the data was read, if it has changed since. Newer figures are then on their way. */
export type Recent<Value> = { value: Value; outdatedAt: Date | null };

export type KeptReport<Query, Value> = {
  /** Counts everything that was committed before the call. */
  exact: (db: Database, query: Query) => Promise<Value>;
  /** For pages, which can say that they are behind and so need not wait. */
  recent: (db: Database, query: Query) => Promise<Recent<Value>>;
};

type Stored = { version: string; value: string; readAt: Date; tookMs: number };

let nextRenewalAt = 0;

async function renewInBackground(renew: () => Promise<unknown>): Promise<void> {
  const startedAt = Date.now();
  if (startedAt < nextRenewalAt) return;
  nextRenewalAt = Number.POSITIVE_INFINITY;
  await renew().catch((error) => logFailure("renewing a report failed", error));
  nextRenewalAt = startedAt + RENEWAL_SHARE * (Date.now() - startedAt);
}

async function store(db: Database, key: string, version: string, readAt: Date, value: unknown): Promise<void> {
  // A report repeats its field names thousands of times, and every reader fetches all of it.
  const packed = deflateSync(serialize(value), { level: 1 });
  await db.$executeRaw`
    WITH unused AS (DELETE FROM "KeptReport" WHERE key IN (
      SELECT key FROM "KeptReport" WHERE "readAt" < now() - interval '1 day' AND key <> ${key} FOR UPDATE SKIP LOCKED))
    INSERT INTO "KeptReport" VALUES (${key}, ${version}, ${packed}, ${readAt}, ${Date.now() - +readAt})
    ON CONFLICT (key) DO UPDATE SET (key, version, value, "readAt", "tookMs") = ROW(EXCLUDED.*)`;
}

/** `dataVersion` selects a `version` that changes whenever the result may. */
export function keptReport<Query, Value>(
  name: string,
  dataVersion: Prisma.Sql,
  compute: (db: Database, query: Query, version: string) => Promise<Value>,
): KeptReport<Query, Value> {
  const underWay = new Map<string, Promise<Value>>();

  async function find(db: Database, query: Query, mayBeOutdated: boolean): Promise<Recent<Value>> {
    const key = hash("sha256", JSON.stringify([name, scopeNameOf(db), query]));
    const readAt = new Date();
    const [[{ version } = { version: "" }], [stored]] = await Promise.all([
      read<{ version: string }>(db)`${dataVersion}`,
      read<Stored>(db)`
        SELECT version, encode(value, 'base64') AS value, "readAt", "tookMs" FROM "KeptReport" WHERE key = ${key}`,
    ]);
    // Work that began on an earlier version may have missed a change that this caller must see.
    const renew = (): Promise<Value> => {
      const work =
        underWay.get(key + version) ??
        compute(db, query, version)
          .then((value) => store(db, key, version, readAt, value).then(() => value))
          .finally(() => underWay.delete(key + version));
      underWay.set(key + version, work);
      return work;
    };
    const isCurrent = stored?.version === version && +readAt - +stored.readAt < FRESH_MS;
    const mayStandIn =
      stored && mayBeOutdated && stored.tookMs > PATIENCE_MS && isOnlyOutdated(stored.version, version);
    if (!isCurrent && !mayStandIn) return { value: await renew(), outdatedAt: null };
    if (!isCurrent) void renewInBackground(renew);
    const value = deserialize(inflateSync(Buffer.from(stored.value, "base64")));
    return { value, outdatedAt: isCurrent ? null : stored.readAt };
  }

  return {
    exact: async (db, query) => (await find(db, query, false)).value,
    recent: (db, query) => find(db, query, true),
  };
}

/** For when their shape may have changed, or they may quote what is now hidden or deleted. */
export async function forgetReports(db: Queryable): Promise<void> {
  await db.keptReport.deleteMany();
}
