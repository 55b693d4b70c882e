import type { Database } from "@/lib/db/client";
import { costDataVersion } from "@/lib/db/queries/cost-history";

/** Waits grow with the clock, and are shown to a tenth of a day. */
const FRESH_MS = 30 * 60_000;
const KEPT_RESULTS = 20;

type Kept<Result> = { version: string; madeAt: number; results: Map<string, Result> };

/** Reuses a report's results until any data behind them changes. Callers must not change what they get. */
export function reportCache<Result>(): (db: Database, key: string, compute: () => Promise<Result>) => Promise<Result> {
  const byDatabase = new WeakMap<Database, Kept<Result>>();
  return async (db, key, compute) => {
    const version = await costDataVersion(db);
    const before = byDatabase.get(db);
    const isUsable =
      before?.version === version && Date.now() - before.madeAt < FRESH_MS && before.results.size < KEPT_RESULTS;
    const kept = isUsable ? before : { version, madeAt: Date.now(), results: new Map<string, Result>() };
    byDatabase.set(db, kept);
    const result = kept.results.get(key) ?? (await compute());
    kept.results.set(key, result);
    return result;
  };
}
