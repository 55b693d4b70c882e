import { setImmediate as yieldToOthers } from "node:timers/promises";
import type { Queryable } from "@/lib/db/client";
import { isOnlyOutdated } from "@/lib/db/queries/data-version";
import { logFailure } from "@/lib/server/log";

// Reports that add up everything. Their data is read once and kept until it changes, in each process that is asked.

/** Waits grow with the clock, and are shown to a tenth of a day. */
const FRESH_MS = 30 * 60_000;
const KEPT_RESULTS = 50;
/** Of those, the last used are made again together with their data. */
const RENEWED_RESULTS = 4;
/** A page waits for data that takes no longer than this to read and add up. */
const PATIENCE_MS = 60;
/** However often the data changes, renewing it in the background takes at most one part in this many of the time. */
const RENEWAL_SHARE = 5;

type Source<Data> = { version: (db: Queryable) => Promise<string>; load: (db: Queryable) => Promise<Data> };

type Result<Data> = { value: unknown; compute: (data: Data) => unknown };

type Snapshot<Data> = { data: Data; version: string; readAt: Date; tookMs: number; results: Map<string, Result<Data>> };

type Shelf<Data> = { latest?: Snapshot<Data>; renewal?: Promise<Snapshot<Data>> };

/** `outdatedAt` is when the data was read, if it has changed since. Newer figures are then on their way. */
export type Recent<Value> = { value: Value; outdatedAt: Date | null };

/** Callers must not change what they get. */
export type KeptReport<Query, Value> = {
  /** Counts everything that was committed before the call. */
  exact: (db: Queryable, query: Query) => Promise<Value>;
  /** For pages, which can say that they are behind and so need not wait. */
  recent: (db: Queryable, query: Query) => Promise<Recent<Value>>;
};

export class KeptData<Data> {
  private readonly shelves = new WeakMap<Queryable, Shelf<Data>>();
  private reportCount = 0;

  constructor(private readonly source: Source<Data>) {}

  report<Query, Value>(compute: (data: Data, query: Query) => Value): KeptReport<Query, Value> {
    const name = this.reportCount++;
    const valueIn = ({ data, results }: Snapshot<Data>, query: Query): Value => {
      const key = JSON.stringify([name, query]);
      const result = results.get(key) ?? { value: compute(data, query), compute: (newer) => compute(newer, query) };
      results.delete(key);
      results.set(key, result);
      if (results.size > KEPT_RESULTS) results.delete(results.keys().next().value as string);
      return result.value as Value;
    };
    return {
      exact: async (db, query) => valueIn((await this.snapshot(db, false)).value, query),
      recent: async (db, query) => {
        const { value, outdatedAt } = await this.snapshot(db, true);
        return { value: valueIn(value, query), outdatedAt };
      },
    };
  }

  private async snapshot(db: Queryable, mayBeOutdated: boolean): Promise<Recent<Snapshot<Data>>> {
    const shelf = this.shelves.get(db) ?? {};
    this.shelves.set(db, shelf);
    const version = await this.source.version(db);
    const isCurrent = (one: Snapshot<Data>): boolean => one.version === version && Date.now() - +one.readAt < FRESH_MS;
    const { latest } = shelf;
    if (latest && isCurrent(latest)) return { value: latest, outdatedAt: null };
    if (latest && mayBeOutdated && isOnlyOutdated(latest.version, version) && latest.tookMs > PATIENCE_MS) {
      if (!shelf.renewal && Date.now() - +latest.readAt > RENEWAL_SHARE * latest.tookMs) {
        this.renew(db, shelf).catch((error) => logFailure("renewing a report failed", error));
      }
      return { value: latest, outdatedAt: latest.readAt };
    }
    // A renewal that is under way may have begun before the change that this caller must see. The next one cannot have.
    const underWay = await shelf.renewal?.catch(() => undefined);
    return { value: underWay && isCurrent(underWay) ? underWay : await this.renew(db, shelf), outdatedAt: null };
  }

  private renew(db: Queryable, shelf: Shelf<Data>): Promise<Snapshot<Data>> {
    shelf.renewal ??= this.read(db, shelf).finally(() => {
      shelf.renewal = undefined;
    });
    return shelf.renewal;
  }

  private async read(db: Queryable, shelf: Shelf<Data>): Promise<Snapshot<Data>> {
    const readAt = new Date();
    // First, so that a change during the load leaves the snapshot outdated.
    const version = await this.source.version(db);
    const data = await this.source.load(db);
    const results = new Map<string, Result<Data>>();
    for (const [key, { compute }] of [...(shelf.latest?.results ?? [])].slice(-RENEWED_RESULTS)) {
      await yieldToOthers();
      results.set(key, { value: compute(data), compute });
    }
    shelf.latest = { data, version, readAt, tookMs: Date.now() - +readAt, results };
    return shelf.latest;
  }
}
