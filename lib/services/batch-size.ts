/**
 * Larger batches are cheaper, but every other change waits for one, and on the embedded database every page too. So a
 * batch is sized by how long the one before took.
 */
export class BatchSize {
  count: number;

  constructor(private readonly limits: { least: number; most: number; milliseconds: number }) {
    this.count = limits.least;
  }

  /** Runs a batch of that many items. Only a full one says how large the next can be. */
  async time<Result>(items: number, work: () => Promise<Result>): Promise<Result> {
    const { least, most, milliseconds } = this.limits;
    const startedAt = performance.now();
    const result = await work();
    const growth = Math.min(2, milliseconds / (performance.now() - startedAt));
    if (items >= this.count || growth < 1) this.count = Math.max(least, Math.min(most, Math.round(items * growth)));
    return result;
  }
}
