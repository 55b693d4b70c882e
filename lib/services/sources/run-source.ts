import { randomUUID } from "node:crypto";
import type { Database, Prisma } from "@/lib/db/client";
import { isRefusal } from "@/lib/errors";
import { describeRejection, type Rejection } from "@/lib/input/open-paths";
import { logFailure } from "@/lib/server/log";
import { OPERATOR } from "@/lib/services/actor";
import { withSink } from "@/lib/services/import/run-import";
import type { ImportSink } from "@/lib/services/reports/import-sink";
import { openSource } from "@/lib/sources/open-source";
import type { Pacing } from "@/lib/sources/site-client";
import type { SyncStep } from "@/lib/sources/sync-step";
import { countOf } from "@/lib/text/count";
import { storable } from "@/lib/text/decode";
import { NOT_RUNNING, nextRunAt, requireSource, type SourceView } from "./manage-sources";
import { storeFetched } from "./store-fetched";

const HEARTBEAT_MS = 5000;
const LISTED_REJECTIONS = 20;

type Counts = { added: number; unchanged: number; rejected: number };

/** After "interrupted" or "failed", the next run goes on from the last step that was stored. */
export type RunResult = Counts & { outcome: "finished" | "interrupted" | "failed"; error?: string };

export type RunOptions = {
  signal?: AbortSignal;
  pacing?: Pacing;
  /** Asked after each step. */
  shouldPause?: () => Promise<boolean>;
  onProgress?: (progress: SyncStep["progress"] & Counts) => void;
  onNotice?: (notice: string) => void;
};

/** One run's hold on its source. Starting takes it from any other run, which then stops at its next write. */
class SourceRun {
  private readonly runId = randomUUID();
  private readonly lost = new AbortController();
  private readonly rejections: string[] = [];
  readonly signal: AbortSignal;
  counts: Counts = { added: 0, unchanged: 0, rejected: 0 };

  constructor(
    private readonly db: Database,
    private readonly source: SourceView,
    private readonly options: RunOptions,
  ) {
    this.signal = AbortSignal.any([this.lost.signal, ...(options.signal ? [options.signal] : [])]);
  }

  async start(): Promise<void> {
    const now = new Date();
    const progress = { ...this.counts, done: 0, total: null, rejections: [], notice: null, lastError: null };
    // Being due is what has the job resume a scheduled source, should this run be cut off.
    const dueAt = this.source.intervalMinutes ? now : undefined;
    await this.db.source.updateMany({
      where: { id: this.source.id },
      data: { ...progress, dueAt, runId: this.runId, heartbeatAt: now, startedAt: now },
    });
  }

  async write(data: Prisma.SourceUpdateManyMutationInput = {}): Promise<void> {
    const where = { id: this.source.id, runId: this.runId };
    const { count } = await this.db.source.updateMany({ where, data: { heartbeatAt: new Date(), ...data } });
    if (count === 0) this.lost.abort();
  }

  /** Returns whether it reached the end. */
  async read(): Promise<boolean> {
    const stored = await this.db.sourceCheckpoint.findMany({ where: { sourceId: this.source.id } });
    const checkpoints = new Map(stored.map(({ key, value }) => [key, value]));
    const onRetry = (notice: string): void => {
      this.options.onNotice?.(notice);
      this.write({ notice: storable(notice) }).catch(() => {});
    };
    const steps = openSource(this.source.config, checkpoints, { ...this.options.pacing, signal: this.signal, onRetry });
    let isFinished = false;
    const { id: sourceId, name, location, circleId } = this.source;
    const opening = { sourceId, circleId, label: `${name}, ${location}` };
    const onRejection = (rejection: Rejection): void => this.noteRejection(rejection);
    await withSink(this.db, OPERATOR, { ...opening, onRejection }, async (sink) => {
      for await (const step of steps) {
        await this.storeStep(sink, step);
        if (this.signal.aborted || (await this.options.shouldPause?.())) return;
      }
      isFinished = true;
    });
    return isFinished;
  }

  private noteRejection(rejection: Rejection): void {
    const text = storable(describeRejection(rejection));
    if (this.rejections.length < LISTED_REJECTIONS) this.rejections.push(text.slice(0, 1000));
    this.options.onNotice?.(text);
  }

  private async storeStep(sink: ImportSink, { items, checkpoints = {}, progress }: SyncStep): Promise<void> {
    await storeFetched(sink, items);
    const { added, unchanged, rejected } = sink.summary;
    this.counts = { added, unchanged, rejected };
    await this.write({ ...this.counts, ...progress, rejections: this.rejections, notice: null });
    if (this.lost.signal.aborted) return;
    const sourceId = this.source.id;
    for (const [key, value] of Object.entries(checkpoints)) {
      const where = { sourceId_key: { sourceId, key } };
      await this.db.sourceCheckpoint.upsert({ where, create: { sourceId, key, value }, update: { value } });
    }
    this.options.onProgress?.({ ...progress, ...this.counts });
  }

  async end(outcome: RunResult["outcome"], error?: string): Promise<RunResult> {
    const now = new Date();
    // The schedule may have been changed during the run.
    const current = await this.db.source.findUnique({ where: { id: this.source.id } });
    const next = nextRunAt(current?.intervalMinutes ?? null);
    const changes = {
      finished: { dueAt: next, lastSuccessAt: now, lastError: null },
      failed: { dueAt: next, lastError: error },
      // It stays due, but behind the sources that were waiting.
      interrupted: { dueAt: current?.dueAt && current.dueAt <= now ? now : undefined },
    };
    await this.write({ ...changes[outcome], ...NOT_RUNNING });
    return { ...this.counts, outcome, error };
  }
}

/** Brings one source up to date, and records how it went. The job and the command line both run this. */
export async function runSource(db: Database, id: number, options: RunOptions = {}): Promise<RunResult> {
  const run = new SourceRun(db, await requireSource(db, id), options);
  await run.start();
  const heartbeat = setInterval(() => run.write().catch(() => {}), HEARTBEAT_MS);
  try {
    if (!(await run.read())) return await run.end("interrupted");
    const { added, unchanged, rejected } = run.counts;
    if (rejected === 0 || added + unchanged > 0) return await run.end("finished");
    return await run.end("failed", `Nothing could be read: ${countOf(rejected, "item")} rejected.`);
  } catch (error) {
    if (run.signal.aborted) return await run.end("interrupted");
    if (isRefusal(error)) return await run.end("failed", storable(error.message));
    logFailure("source failed", error, { source: id });
    return await run.end("failed", "Something went wrong in Oopsdesk. Its log has the details.");
  } finally {
    clearInterval(heartbeat);
  }
}
