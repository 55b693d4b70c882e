type Fields = Record<string, unknown>;

/** One JSON line on standard error. */
export function log(level: "info" | "error", event: string, fields: Fields = {}): void {
  if (level === "info" && process.env.OOPSDESK_LOG !== "info") return;
  process.stderr.write(`${JSON.stringify({ time: new Date(), level, event, ...fields })}\n`);
}

export function logFailure(event: string, error: unknown, fields: Fields = {}): void {
  log("error", event, { ...fields, error: error instanceof Error ? error.stack : String(error) });
}
