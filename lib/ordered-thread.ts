import { on } from "node:events";
import { type MessagePort, parentPort, Worker } from "node:worker_threads";
import { workerPath } from "./installation";

/** A `NAME.worker.ts` that answers each message with one, in order. */
export class OrderedThread<Question, Answer> {
  private readonly worker: Worker;
  private readonly answers: AsyncIterator<Answer[]>;

  constructor(name: string) {
    this.worker = new Worker(/* turbopackIgnore: true */ workerPath(name));
    this.answers = on(this.worker, "message");
  }

  ask(question: Question): void {
    this.worker.postMessage(question);
  }

  /** The oldest that is not yet taken. Rejects when the thread has failed. */
  async answer(): Promise<Answer> {
    return (await this.answers.next()).value[0];
  }

  async stop(): Promise<void> {
    await this.worker.terminate();
  }
}

/** The body of such a worker. */
export async function answerInOrder<Question>(answer: (question: Question) => unknown): Promise<void> {
  const port = parentPort as MessagePort;
  for await (const [question] of on(port, "message")) port.postMessage(await answer(question));
}
