import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { countOf, formatCount } from "@/lib/text/count";
import { type LogPlan, storedColumns, type Update } from "./plan-log";

/** A changed report counts under the first of these that differs. */
const WATCHED = ["title", "function", "corrupted", "type", "guiltyFile", "subsystem"] as const;

export const MOST_EXAMPLES = 50;

const example = z.object({
  bugId: z.number(),
  reportId: z.number().nullable(),
  field: z.enum([...WATCHED, "found", "lost"]),
  before: z.string(),
  after: z.string(),
});

export const tallySchema = z.object({
  logs: z.number(),
  reports: z.number(),
  /** Reports in which anything differs, down to one frame. */
  changed: z.number(),
  retitled: z.number(),
  found: z.number(),
  lost: z.number(),
  /** Known only once the changes are applied. */
  moved: z.number(),
  renamedBugs: z.number(),
  examples: z.array(example),
});

export type Tally = z.output<typeof tallySchema>;
export type Example = z.output<typeof example>;

export const FIELD_LABELS: Record<Example["field"], string> = {
  title: "Title",
  function: "Blamed function",
  corrupted: "Damaged",
  type: "Type",
  guiltyFile: "Guilty file",
  subsystem: "Subsystem",
  found: "Newly found",
  lost: "No longer found",
};

export function emptyTally(): Tally {
  return { logs: 0, reports: 0, changed: 0, retitled: 0, found: 0, lost: 0, moved: 0, renamedBugs: 0, examples: [] };
}

/** A new version number alone is no change. */
export function isChanged({ report, parsed }: Update): boolean {
  return !isDeepStrictEqual({ ...storedColumns(report), parserVersion: parsed.parserVersion }, parsed);
}

function shown(value: string | boolean | null): string {
  return typeof value === "boolean" ? (value ? "yes" : "no") : (value ?? "");
}

function exampleOf({ report, parsed, isLost }: Update): Example | undefined {
  const ids = { bugId: report.bugId, reportId: report.id };
  if (isLost) return { ...ids, field: "lost", before: report.title, after: "" };
  const field = WATCHED.find((name) => report[name] !== parsed[name]);
  return field && { ...ids, field, before: shown(report[field]), after: shown(parsed[field]) };
}

/** Counts one log's plan. Examples are kept unlike each other, since a fuzzer reports one crash many times. */
export function addToTally(tally: Tally, { updates, finds }: LogPlan): void {
  const changed = updates.filter(isChanged);
  tally.logs++;
  tally.reports += updates.length;
  tally.changed += changed.length;
  tally.retitled += changed.filter(({ report, parsed }) => report.title !== parsed.title).length;
  tally.lost += changed.filter((update) => update.isLost).length;
  tally.found += finds.length;
  const found = finds.map(({ sibling, parsed }): Example => {
    return { bugId: sibling.bugId, reportId: null, field: "found", before: "", after: parsed.title };
  });
  for (const next of [...changed.flatMap((update) => exampleOf(update) ?? []), ...found]) {
    if (tally.examples.length === MOST_EXAMPLES) return;
    const isKnown = tally.examples.some(({ before, after }) => before === next.before && after === next.after);
    if (!isKnown) tally.examples.push(next);
  }
}

export function describeTally(tally: Tally, applied: boolean): string {
  const reports = countOf(tally.reports, "report");
  if (tally.changed + tally.found + tally.moved + tally.renamedBugs === 0) return `No change in ${reports}.`;
  const counts: [number, string][] = [
    [tally.retitled, countOf(tally.retitled, "new title")],
    [tally.found, `${countOf(tally.found, "crash", "crashes")} newly found`],
    [tally.lost, `${countOf(tally.lost, "crash", "crashes")} no longer found`],
    [tally.moved, `${countOf(tally.moved, "report")} moved to another bug`],
    [tally.renamedBugs, `${countOf(tally.renamedBugs, "bug")} renamed`],
  ];
  const details = counts.filter(([count]) => count > 0).map(([, words]) => words);
  const verb = applied ? "changed" : "would change";
  return `${formatCount(tally.changed)} of ${reports} ${verb}${details.length > 0 ? `: ${details.join(", ")}` : ""}.`;
}
