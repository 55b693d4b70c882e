const HEARTBEAT_MILLISECONDS = 3000;
const SILENT_MILLISECONDS = 2 * 60_000;

/** Selects the rows of running work whose process has died. */
export function abandoned(): { status: "running"; aliveAt: { lt: Date } } {
  return { status: "running", aliveAt: { lt: new Date(Date.now() - SILENT_MILLISECONDS) } };
}

/** Shows that long work is alive. Once `renew` changes no row, someone has stopped it, and the signal is aborted. */
export function keepAlive(renew: () => Promise<{ count: number }>): { signal: AbortSignal; end: () => void } {
  const stopping = new AbortController();
  const beat = async (): Promise<void> => {
    if ((await renew()).count === 0) stopping.abort();
  };
  // A database that stays away fails the next step, which reports it.
  const timer = setInterval(() => beat().catch(() => {}), HEARTBEAT_MILLISECONDS);
  return { signal: stopping.signal, end: () => clearInterval(timer) };
}
