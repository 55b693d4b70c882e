import { isQuotedPrintable } from "./escapes";
import { canStartLine, isHeading } from "./line-shapes";
import { stripPrefixes, stripQuote, wordAfterClock } from "./prefixes";
import { findRepeatedPrefix } from "./repeated-prefix";

/** What can be told only from many lines together. */
export type Layout = {
  quotedPrintable: boolean;
  /** The column at which a terminal broke lines, even inside a word. */
  foldWidth: number | null;
  /** Lines end wherever a mailer chose, and only the stamps show where the kernel's did. */
  reflowed: boolean;
  /** The host name of a syslog whose lines have no "kernel:" tag, as a netconsole receiver writes it. */
  host: string | null;
  /** A prefix of no known logger, which is left when the known ones are gone. */
  prefix: RegExp | null;
};

const SAMPLE = { characters: 100_000, lines: 1000, hostLines: 12 };
const REFLOW = { widest: 100, columns: 6 };
const FOLD = { narrowest: 40, widest: 250, wordLength: 12 };

function hasPrefix(raw: string): boolean {
  return stripPrefixes(stripQuote(raw))?.prefixed ?? true;
}

/** Whether the raw line `next` reads as the rest of a line that a terminal folded, whose first row is `first`. */
export function isFoldedRest(first: string, next: string): boolean {
  const rest = stripQuote(next);
  if (rest === "" || next === first || hasPrefix(rest)) return false;
  // Frames are indented, so one that is not has lost the start of its name.
  return hasPrefix(first) || !canStartLine(rest) || (!isHeading(rest) && /^[\w.]+[+ ]/.test(rest));
}

const UPTIME = /\d\.\d{6}\]/;

/** A log that lost its newlines and was wrapped again has its stamps at every column. */
function isReflowed(lines: string[]): boolean {
  if (lines.some((line) => line.length > REFLOW.widest)) return false;
  return new Set(lines.map((line) => line.search(UPTIME))).size > REFLOW.columns;
}

function findFoldWidth(lines: string[]): number | null {
  const counts = new Array<number>(FOLD.widest + 2).fill(0);
  for (const line of lines) {
    // The prose around a log is not folded with it.
    if (line.length > REFLOW.widest && !/\d\d/.test(line)) continue;
    const width = Math.min(line.length, FOLD.widest + 1);
    counts[width] = (counts[width] ?? 0) + 1;
  }
  const brokenBetween = (from: number, to: number): number =>
    lines.filter(
      ({ length }, index) => length >= from && length <= to && isFoldedRest(lines[index] ?? "", lines[index + 1] ?? ""),
    ).length;
  let longer = counts[FOLD.widest + 1] ?? 0;
  for (let width = FOLD.widest; width >= FOLD.narrowest; width--) {
    const count = counts[width] ?? 0;
    if (count >= 2 && count > 2 * longer) {
      // Wrapping at spaces breaks lines at every column near the margin, folding at one only.
      const broken = brokenBetween(width, width);
      return broken >= 2 && broken > 3 * brokenBetween(width - FOLD.wordLength, width - 1) ? width : null;
    }
    longer += count;
  }
  return null;
}

function findHost(lines: string[]): string | null {
  const words: string[] = [];
  for (const line of lines.slice(0, SAMPLE.hostLines)) {
    const word = wordAfterClock(stripQuote(line));
    if (word !== null) words.push(word);
  }
  const [first] = words;
  return first && words.length >= 3 && words.every((word) => word === first) ? first : null;
}

export function surveyLayout(text: string): Layout {
  const lines = text.slice(0, SAMPLE.characters).split("\n", SAMPLE.lines);
  const quotedPrintable = isQuotedPrintable(text);
  const reflowed = !quotedPrintable && isReflowed(lines);
  const prefix = reflowed ? null : findRepeatedPrefix(text);
  return {
    quotedPrintable,
    reflowed,
    foldWidth: quotedPrintable || reflowed || prefix ? null : findFoldWidth(lines),
    host: findHost(lines),
    prefix,
  };
}
