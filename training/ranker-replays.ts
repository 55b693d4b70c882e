import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

/** A line of a labelled file. Bugs of one `group` share a root cause; a null group is unknown. */
export type LabelledBug = {
  id: string;
  title: string;
  date: string;
  report: string;
  group: string | null;
  split: "train" | "test";
};

/**
 * "dated": as reported. "text": shuffled, no dates. "bare": shuffled, with no files and lines in half the
 * reports and no date on a quarter, as when imports of many sources mix.
 */
export const MODES = ["dated", "text", "bare"] as const;
export type Mode = (typeof MODES)[number];

export type Arrival = { bug: LabelledBug; title: string; date: Date | null; log: string };

/** A line of a labelled file of fixes. `bugs` is empty when it fixes none of the labelled bugs. */
export type LabelledPatch = {
  id: string;
  date: string;
  author: string;
  title: string;
  message: string;
  diff: string;
  bugs: string[];
  split: "train" | "test";
};

export const readLabelledBugs = readLines<LabelledBug>;
export const readLabelledPatches = readLines<LabelledPatch>;

function readLines<Line>(path: string): Line[] {
  const bytes = readFileSync(path);
  const lines = (path.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString().split("\n");
  return lines.filter((line) => line.trim()).map((line) => JSON.parse(line));
}

/** A repeatable number from 0 to 1. */
export function draw(seed: string): number {
  return createHash("sha256").update(seed).digest().readUInt32BE() / 2 ** 32;
}

/** A report as the console prints it, before anyone has run it through a symboliser. */
function withoutSymbols(report: string): string {
  return report.replace(/^.* \[inline\].*\n/gm, "").replace(/(\+0x\w+\/0x\w+) \S+:\d+/g, "$1");
}

/** A fix's message as its author might have reported the bug: in their own words, with nothing that the kernel printed. */
export function inWords(message: string): string {
  const printed = /\+0x\w+\/|\[inline\]|\.[chS]:\d|^\W*\d+\.\d+\]|\b(?:[A-Z]{3,7}|Fixes):|\b[\da-f]{16}\b/;
  return message
    .split("\n")
    .filter((line) => !printed.test(line))
    .join("\n");
}

export function arrivals(bugs: LabelledBug[], mode: Mode): Arrival[] {
  const order = (bug: LabelledBug): number => (mode === "dated" ? Date.parse(bug.date) : draw(`${mode}:${bug.id}`));
  return bugs
    .map((bug) => ({ bug, order: order(bug) }))
    .sort((a, b) => a.order - b.order || (a.bug.id < b.bug.id ? -1 : 1))
    .map(({ bug }) => ({
      bug,
      title: bug.title,
      date: mode === "dated" || (mode === "bare" && draw(`date:${bug.id}`) < 0.75) ? new Date(bug.date) : null,
      log: mode === "bare" && draw(`strip:${bug.id}`) < 0.5 ? withoutSymbols(bug.report) : bug.report,
    }));
}
