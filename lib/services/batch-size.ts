import { type Database, poolOf } from "@/lib/db/client";
import { isSharedBackend } from "@/lib/db/embedded/backend-url";
import { wholeDatabase } from "@/lib/db/visibility/scoped-database";

/** Every other change waits for a batch, and on a server's embedded database every page does too. */
const BATCH_MS = { changesWait: 750, pagesWait: 150 };

/** Larger batches are cheaper, but others wait longer for them. So a batch is sized by how long the one before took. */
export class BatchSize {
  count: number;
  private readonly milliseconds: number;

  constructor(
    db: Database,
    private readonly limits: { least: number; most: number; writingShare?: number },
  ) {
    this.count = limits.least;
    const url = poolOf(wholeDatabase(db)).options.connectionString ?? "";
    this.milliseconds = (isSharedBackend(url) ? BATCH_MS.pagesWait : BATCH_MS.changesWait) / (limits.writingShare ?? 1);
  }

  /** Runs a batch of that many items. Only a full one says how large the next can be. */
  async time<Result>(items: number, work: () => Promise<Result>): Promise<Result> {
    const { least, most } = this.limits;
    const startedAt = performance.now();
    const result = await work();
    const growth = Math.min(2, this.milliseconds / (performance.now() - startedAt));
    if (items >= this.count || growth < 1) this.count = Math.max(least, Math.min(most, Math.round(items * growth)));
    return result;
  }
}
