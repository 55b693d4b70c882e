import type pg from "pg";

// Ctrl-Z inside a transaction would keep its locks, or the embedded database's only backend, until `fg`.

/** A transaction that takes longer than this is suspended where it is. */
const PATIENCE_MS = 10_000;

const busy = new Set<pg.Client>();
let whenIdle: (() => void) | undefined;

export function trackTransactions(client: pg.Client): void {
  const finish = (): void => {
    if (busy.delete(client) && busy.size === 0) whenIdle?.();
  };
  client
    .on("end", finish)
    .connection.on("readyForQuery", ({ status }) => (status === "I" ? finish() : busy.add(client)));
}

/** Makes Ctrl-Z wait for the transaction under way, so that the command holds up nobody and goes on after `fg`. */
export function suspendBetweenTransactions(): void {
  let deadline: NodeJS.Timeout | undefined;
  const forget = (): void => {
    whenIdle = undefined;
    clearTimeout(deadline);
  };
  const suspend = (): void => {
    forget();
    process.kill(process.pid, "SIGSTOP");
  };
  const onCtrlZ = (): void => {
    forget();
    whenIdle = suspend;
    deadline = setTimeout(suspend, busy.size > 0 ? PATIENCE_MS : 0).unref();
  };
  process.on("SIGTSTP", onCtrlZ).on("SIGCONT", forget);
}
