import type { Database } from "@/lib/db/client";

export type JobContext = {
  db: Database;
  /** Aborted when the worker is stopping. */
  signal: AbortSignal;
  /** The embedded database's folder; null on a Postgres server. */
  dataFolder: string | null;
};

/**
 * A file named NAME.job.ts in this folder exports one as `job`. What is left to do lives in the product's own tables,
 * so whatever was committed gets done, whichever process wrote it. One worker at a time runs each key,
 * and another takes it over when that worker dies. A run can be cut off anywhere, so commit in small steps.
 */
export type Job = {
  /** The keys that have work waiting: `["all"]` for a single sweep. Asked every few seconds, so it must be cheap. */
  due(context: JobContext): Promise<string[]>;
  run(key: string, context: JobContext): Promise<void>;
};
