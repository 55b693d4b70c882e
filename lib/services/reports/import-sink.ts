import { MOST_CRASHES_PER_LOG } from "@/lib/crash/parse";
import type { Database } from "@/lib/db/client";
import { isDataError } from "@/lib/db/failure";
import { refreshStatistics } from "@/lib/db/housekeeping";
import { messageOf } from "@/lib/errors";
import type { Rejection } from "@/lib/input/open-paths";
import type { Actor } from "@/lib/services/actor";
import { BatchSize } from "@/lib/services/batch-size";
import { Preparer } from "@/lib/services/preparer";
import type { BugRecord } from "@/lib/sources/bug-record";
import { countOf, formatCount } from "@/lib/text/count";
import type { Arrival } from "./arrival";
import { type Entry, type Prepared, type PrepareOptions, RECORD_PREPARATION } from "./prepare-record";
import { storeEntries } from "./store-records";

export type ImportSummary = {
  added: number;
  unchanged: number;
  rejected: number;
  /** The first rejections. */
  rejections: Rejection[];
  /** The first items that went in with something left out. */
  notes: Rejection[];
  /** The first bugs that the input went to. Any bug's id opens its cluster. */
  bugIds: number[];
};

export type SinkOptions = PrepareOptions &
  Arrival & {
    /** When the crashes in plain logs happened, which a log seldom says. */
    date?: Date;
    onProgress?: (summary: ImportSummary) => void;
    onRejection?: (rejection: Rejection) => void;
  };

export type Origin = {
  file: string;
  line?: number;
  /** The format or route, shown beside each report. */
  source: string;
  /** False when the caller counts the item itself, as for a mail that also holds a record. */
  counted?: boolean;
  /** True when the source says that the text is a crash, so that it is kept even if the parser finds none. */
  keepUnrecognised?: boolean;
  /** The Message-ID of the mail that holds it. */
  mailId?: string;
};

type Pending = { entry: Entry; origin: Origin };

const BATCH_ENTRIES = { least: 50, most: 1000 };
const BATCH_BYTES = 4 * 1024 * 1024;
const LISTED_REJECTIONS = 100;
const LISTED_BUGS = 20;

export function unstorable({ file, line }: { file: string; line?: number }, error: unknown): Rejection {
  return { file, line, reason: `It cannot be stored: ${messageOf(error).trim().split("\n").at(-1)}` };
}

/** Where every format sends what it reads. It stores records in batches, and counts what became of each. */
export class ImportSink {
  readonly summary: ImportSummary = { added: 0, unchanged: 0, rejected: 0, rejections: [], notes: [], bugIds: [] };
  private pending: Pending[] = [];
  private pendingBytes = 0;
  private storing: Promise<void> = Promise.resolve();
  private readonly lastSteps: (() => Promise<void>)[] = [];
  private readonly batchSize: BatchSize;
  private readonly preparer = new Preparer(RECORD_PREPARATION, (result, origin: Origin) => this.queue(result, origin));
  /** The import's mail, if it has any. It ends with the sink. */
  mail?: { finish(): Promise<void>; stop(): Promise<void> };
  private analyseAt = 500;

  constructor(
    readonly db: Database,
    readonly actor: Actor,
    readonly options: SinkOptions,
  ) {
    this.batchSize = new BatchSize(db, BATCH_ENTRIES);
  }

  async addRecord(record: BugRecord, origin: Origin): Promise<void> {
    const { noiseFrames } = this.options;
    const keepUnrecognised = origin.keepUnrecognised ?? this.options.keepUnrecognised;
    await this.preparer.add({ record, options: { noiseFrames, keepUnrecognised } }, origin);
  }

  /** For items that a format stores itself. */
  count({ added = 0, unchanged = 0 }: { added?: number; unchanged?: number }): void {
    this.summary.added += added;
    this.summary.unchanged += unchanged;
    this.options.onProgress?.(this.summary);
  }

  /** `count` is for one rejection that stands for many items. */
  reject(rejection: Rejection, count = 1): void {
    this.summary.rejected += count;
    if (this.summary.rejections.length < LISTED_REJECTIONS) this.summary.rejections.push(rejection);
    this.options.onRejection?.(rejection);
  }

  note(note: Rejection): void {
    if (this.summary.notes.length < LISTED_REJECTIONS) this.summary.notes.push(note);
  }

  /** Resolves when every record added so far is committed. */
  async flush(): Promise<void> {
    await this.preparer.flush();
    await this.startBatch();
    await this.storing;
  }

  /** For a file that points at things which later files may bring. */
  atEnd(step: () => Promise<void>): void {
    this.lastSteps.push(step);
  }

  async close(): Promise<void> {
    await this.mail?.finish();
    await this.flush();
    for (const step of this.lastSteps.splice(0)) await step();
  }

  /** After a failure: waits for the batch under way, so that the summary counts all that was stored. */
  async settle(): Promise<void> {
    await this.storing.catch(() => {});
  }

  /** Frees its threads, whether or not it was closed. */
  async dispose(): Promise<void> {
    await Promise.all([this.preparer.stop(), this.mail?.stop()]);
  }

  /** Plans that suited the tables as they were would make a long import ever slower. */
  async analyseIfGrown(): Promise<void> {
    if (this.summary.added < this.analyseAt) return;
    this.analyseAt = this.summary.added * 3;
    await refreshStatistics(this.db);
  }

  private async queue(prepared: Prepared, origin: Origin): Promise<void> {
    if ("reason" in prepared) return this.reject({ file: origin.file, line: origin.line, reason: prepared.reason });
    if (prepared.unread > 0) {
      const reason = `${countOf(prepared.unread, "crash", "crashes")} after its first ${formatCount(MOST_CRASHES_PER_LOG)} could not be read. Split the log, and import the rest.`;
      this.reject({ file: origin.file, line: origin.line, reason }, prepared.unread);
    }
    for (const entry of prepared.entries) {
      if (this.pending[0] && this.pending[0].origin.source !== origin.source) await this.startBatch();
      this.pending.push({ entry: { ...entry, mailId: origin.mailId }, origin });
      for (const report of entry.reports) this.pendingBytes += report.text.length;
      if (this.pending.length >= this.batchSize.count || this.pendingBytes >= BATCH_BYTES) await this.startBatch();
    }
  }

  /** The database stores one batch while the next is parsed. */
  private async startBatch(): Promise<void> {
    const batch = this.pending;
    this.pending = [];
    this.pendingBytes = 0;
    await this.storing;
    this.storing = this.store(batch);
    // The failure is raised where the batch is awaited.
    this.storing.catch(() => {});
  }

  private async store(batch: Pending[]): Promise<void> {
    if (!batch[0]) return;
    const { source } = batch[0].origin;
    const entries = batch.map(({ entry }) => entry);
    try {
      const options = { ...this.options, source };
      const placed = await this.batchSize.time(entries.length, () => storeEntries(this.db, entries, options));
      for (const [index, { origin }] of batch.entries()) {
        const reason = placed[index]?.refusal;
        if (reason) this.reject({ file: origin.file, line: origin.line, reason });
      }
      const counted = placed.filter(({ refusal }, index) => !refusal && batch[index]?.origin.counted !== false);
      const added = counted.filter((item) => item.isNew).length;
      this.summary.bugIds = [...new Set([...this.summary.bugIds, ...placed.flatMap((item) => item.bugId ?? [])])].slice(
        0,
        LISTED_BUGS,
      );
      this.count({ added, unchanged: counted.length - added });
    } catch (error) {
      if (!isDataError(error)) throw error;
      // One item that the database will not take must not cost the others.
      if (batch.length === 1) return this.reject(unstorable(batch[0].origin, error));
      for (const item of batch) await this.store([item]);
    }
    await this.analyseIfGrown();
  }
}
