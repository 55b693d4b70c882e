import { DAY_MS } from "@/lib/text/dates";

/** The day on which each x.0 was released. */
const FIRST_RELEASES = new Map([
  [3, "2011-07-21"],
  [4, "2015-04-12"],
  [5, "2019-03-03"],
  [6, "2022-10-02"],
  [7, "2026-04-12"],
]);
/** Releases come nine weeks apart or more. */
const CYCLE_MS = 63 * DAY_MS;

/**
 * A day before which this kernel's merge window cannot have opened. So it has the fixes that were merged by then, and
 * it crashed later. Null when the version does not tell.
 */
export function kernelBranchedAfter(version: string | null): Date | null {
  const [, major, minor] = /^(\d{1,2})\.(\d{1,2})\b/.exec(version ?? "") ?? [];
  if (!major) return null;
  const known = [...FIRST_RELEASES].findLast(([first]) => first <= Number(major));
  return known ? new Date(Date.parse(known[1]) + (Number(minor) - 1) * CYCLE_MS) : new Date(0);
}
