// What the pages' scripts and the server must agree on.

import type { InputOf, Route } from "./routes";

export const API_ROOT = "/api/v1";

export const FROM_PAGE_HEADER = "X-Oopsdesk-Page";

export const PROGRESS_MEDIA_TYPE = "application/x-ndjson";

export const REPEAT_HEADER = "Idempotency-Key";

/** How long after a request the same one counts as sent again, and not as meant twice. */
export const REPEAT_WINDOW_MS = 10 * 60_000;

/** Fills in a route's path, and returns the fields that it had no place for. */
export function placeInput(route: Route, input: object): { path: string; fields: object } {
  const fields: Record<string, unknown> = { ...input };
  const path = route.slice(route.indexOf("/")).replace(/\{(\w+)\}/g, (_, name) => {
    const segment = encodeURIComponent(String(fields[name]));
    delete fields[name];
    return segment;
  });
  return { path: API_ROOT + path, fields };
}

/** The address of a route that takes its fields in the query, such as a download's. */
export function apiAddress<R extends Route>(route: R, input: InputOf<R>): string {
  const { path, fields } = placeInput(route, input);
  const query = Object.entries(fields).filter(([, value]) => value !== undefined);
  return query.length > 0 ? `${path}?${new URLSearchParams(query)}` : path;
}
