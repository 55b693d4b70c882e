/** Aborted on the first Ctrl-C or SIGTERM, so that the command can close cleanly. A second one ends it at once. */
export function stopSignal(): AbortSignal {
  const stopping = new AbortController();
  let askedAt = 0;
  const onSignal = (): void => {
    // npm passes on the Ctrl-C that the terminal has already sent here.
    if (askedAt && Date.now() - askedAt > 1000) process.exit(130);
    askedAt ||= Date.now();
    stopping.abort();
  };
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
  return stopping.signal;
}
