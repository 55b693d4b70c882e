// What the pages' scripts and the server must agree on.

export const API_ROOT = "/api/v1";

export const FROM_PAGE_HEADER = "X-Oopsdesk-Page";

export const PROGRESS_MEDIA_TYPE = "application/x-ndjson";

export const REPEAT_HEADER = "Idempotency-Key";

/** How long after a request the same one counts as sent again, and not as meant twice. */
export const REPEAT_WINDOW_MS = 10 * 60_000;
