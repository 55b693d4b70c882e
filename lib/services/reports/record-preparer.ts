import { OrderedThread } from "@/lib/ordered-thread";
import { type Preparation, type Prepared, tryToPrepare } from "./prepare-record";

/** Less than this is parsed sooner than a thread starts. */
export const WORTH_A_THREAD_BYTES = 1024 * 1024;
const CHUNK = { records: 64, bytes: 256 * 1024 };
/** Enough that the thread never waits for the reader, and few enough that large logs do not pile up. */
const AHEAD = { chunks: 4, bytes: 4 * 1024 * 1024 };

type Chunk<Origin> = { origins: Origin[]; bytes: number };

/**
 * Prepares records and hands them to `accept` in order. Parsing is half of an import's work and would hold up pages,
 * so once an import proves large, a second thread does it.
 */
export class RecordPreparer<Origin> {
  private bytesSeen = 0;
  private thread?: OrderedThread<Preparation[], Prepared[]>;
  private unsent: Chunk<Origin> & { work: Preparation[] } = { origins: [], bytes: 0, work: [] };
  private readonly sent: Chunk<Origin>[] = [];

  constructor(private readonly accept: (prepared: Prepared, origin: Origin) => Promise<void>) {}

  async add(preparation: Preparation, origin: Origin): Promise<void> {
    const bytes = (preparation.record.logs ?? []).reduce((sum, log) => sum + log.bytes.length, 0);
    this.bytesSeen += bytes;
    if (this.bytesSeen < WORTH_A_THREAD_BYTES) return this.accept(tryToPrepare(preparation), origin);
    this.unsent.origins.push(origin);
    this.unsent.work.push(preparation);
    this.unsent.bytes += bytes;
    if (this.unsent.work.length >= CHUNK.records || this.unsent.bytes >= CHUNK.bytes) this.send();
    while (this.isFarAhead()) await this.receive();
  }

  /** Resolves when every record added so far is accepted. */
  async flush(): Promise<void> {
    if (this.unsent.work.length > 0) this.send();
    while (this.sent.length > 0) await this.receive();
  }

  async stop(): Promise<void> {
    await this.thread?.stop();
  }

  private isFarAhead(): boolean {
    return this.sent.length > AHEAD.chunks || this.sent.reduce((sum, { bytes }) => sum + bytes, 0) > AHEAD.bytes;
  }

  private send(): void {
    const { work, ...chunk } = this.unsent;
    this.unsent = { origins: [], bytes: 0, work: [] };
    this.thread ??= new OrderedThread("prepare");
    this.thread.ask(work);
    this.sent.push(chunk);
  }

  private async receive(): Promise<void> {
    const origins = this.sent.shift()?.origins ?? [];
    const results = (await this.thread?.answer()) ?? [];
    for (const [index, prepared] of results.entries()) await this.accept(prepared, origins[index] as Origin);
  }
}
