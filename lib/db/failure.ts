/** Everything that an error and its causes say, since Prisma wraps the driver's error in several ways. */
function detailsOf(error: unknown): string {
  if (typeof error !== "object" || error === null) return String(error);
  const { code, message, meta, cause } = error as Record<string, unknown>;
  return `${code} ${message} ${JSON.stringify(meta ?? {})} ${cause ? `${JSON.stringify(cause)} ${detailsOf(cause)}` : ""}`;
}

/** The database refused a value: SQLSTATE classes 22 (bad data) and 54 (too large). */
export function isDataError(error: unknown): boolean {
  return /"originalCode":"(?:22|54)\w{3}"/.test(detailsOf(error));
}

/** What to tell a user when the database itself is in trouble, or undefined for any other error. */
export function describeOutage(error: unknown): string | undefined {
  const details = detailsOf(error);
  if (/^ENOSPC |"originalCode":"53100"|No space left on device/.test(details)) {
    return "The disk is full. Nothing was half-written: free some space and try again.";
  }
  const lost =
    /^(?:P100[12]|P1017|ECONNREFUSED|ECONNRESET|EPIPE) |"originalCode":"(?:08|57P)|DatabaseNotReachable|Connection terminated|connection error/;
  return lost.test(details)
    ? "The database is not reachable. Nothing was half-written: try again when it is back."
    : undefined;
}
