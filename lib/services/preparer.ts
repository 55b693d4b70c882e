import { OrderedThread } from "@/lib/ordered-thread";
import { takeTurns } from "./take-turns";

/** Less than this is parsed sooner than a thread starts. */
export const WORTH_A_THREAD_BYTES = 1024 * 1024;
const CHUNK = { items: 64, bytes: 256 * 1024 };
/** Enough that the thread has work while a batch is stored, and little enough that large logs do not pile up. */
const AHEAD = { chunks: 32, bytes: 6 * 1024 * 1024 };

/** `worker` names a `NAME.worker.ts` that answers a list of work with what `prepare` gives for each. */
export type Preparation<Work, Result> = {
  worker: string;
  prepare: (work: Work) => Result | Promise<Result>;
  bytesOf: (work: Work) => number;
};

type Chunk<Origin> = { origins: Origin[]; bytes: number };

/**
 * Prepares records or mail, and hands the results to `accept` in order. Parsing is half of an import's work and would
 * hold up pages, so once an import proves large, a second thread does it.
 */
export class Preparer<Work, Result, Origin> {
  private bytesSeen = 0;
  private thread?: OrderedThread<Work[], Result[]>;
  private unsent: Chunk<Origin> & { work: Work[] } = { origins: [], bytes: 0, work: [] };
  private readonly sent: Chunk<Origin>[] = [];

  constructor(
    private readonly preparation: Preparation<Work, Result>,
    private readonly accept: (result: Result, origin: Origin) => Promise<void>,
  ) {}

  async add(work: Work, origin: Origin): Promise<void> {
    await takeTurns();
    const bytes = this.preparation.bytesOf(work);
    this.bytesSeen += bytes;
    if (this.bytesSeen < WORTH_A_THREAD_BYTES) return this.accept(await this.preparation.prepare(work), origin);
    this.unsent.origins.push(origin);
    this.unsent.work.push(work);
    this.unsent.bytes += bytes;
    if (this.unsent.work.length >= CHUNK.items || this.unsent.bytes >= CHUNK.bytes) this.send();
    while (this.isFarAhead()) await this.receive();
  }

  /** Resolves when all that was added so far is accepted. */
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
    this.thread ??= new OrderedThread(this.preparation.worker);
    this.thread.ask(work);
    this.sent.push(chunk);
  }

  private async receive(): Promise<void> {
    const origins = this.sent.shift()?.origins ?? [];
    const results = (await this.thread?.answer()) ?? [];
    for (const [index, result] of results.entries()) await this.accept(result, origins[index] as Origin);
  }
}
