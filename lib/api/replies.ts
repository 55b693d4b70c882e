import { describeOutage } from "@/lib/db/failure";
import { isRefusal, type RefusalCode } from "@/lib/errors";
import { logFailure } from "@/lib/server/log";

export type ApiError = { code: RefusalCode | "internal"; message: string };

const STATUS: Record<ApiError["code"], number> = {
  invalid_input: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  internal: 500,
  unavailable: 503,
};

export function jsonReply(value: unknown, status = 200): Response {
  const body = JSON.stringify(value ?? {}, (_, item) => (typeof item === "bigint" ? String(item) : item));
  return new Response(body, { status, headers: { "Content-Type": "application/json" } });
}

/** An unexpected error goes to the log, never to the caller. */
export function toApiError(error: unknown): ApiError {
  if (isRefusal(error)) return { code: error.code, message: error.message };
  logFailure("request failed", error);
  const outage = describeOutage(error);
  if (outage) return { code: "unavailable", message: outage };
  return { code: "internal", message: "Something went wrong on the server. Its log has the details." };
}

export function errorReply(cause: unknown): Response {
  const error = toApiError(cause);
  return jsonReply({ error }, STATUS[error.code]);
}
