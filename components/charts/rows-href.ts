import { formatDay } from "@/lib/text/dates";

export type RowsQuery = Record<string, string | string[] | number | boolean | Date | null | undefined>;

/** An address with the filter that is in force. Dates become days. */
export function hrefWithQuery(path: string, query: RowsQuery): string {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value === null || value === undefined ? [] : [[name, value instanceof Date ? formatDay(value) : String(value)]],
  );
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}
