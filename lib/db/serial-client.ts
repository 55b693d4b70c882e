import pg from "pg";
import { trackTransactions } from "./suspend";

/** Sends a query only when the one before has ended, since pg's own queue is deprecated. */
export class SerialClient extends pg.Client {
  private previous: Promise<unknown> = Promise.resolve();

  constructor(config?: string | pg.ClientConfig) {
    super(config);
    trackTransactions(this);
  }

  // biome-ignore lint/suspicious/noExplicitAny: it stands in for all of pg's overloads.
  override query(...args: unknown[]): any {
    const send = (): unknown => Reflect.apply(super.query, this, args);
    // Only the pool passes a callback, and only to an idle client.
    if (typeof args.at(-1) === "function") return send();
    const result = this.previous.then(send);
    this.previous = result.catch(() => {});
    return result;
  }
}
