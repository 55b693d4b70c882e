import { isQuotedPrintable } from "./escapes";
import { canStartLine } from "./line-shapes";
import { stripPrefixes, stripQuote, wordAfterClock } from "./prefixes";

/** What can be told only from many lines together. */
export type Layout = {
  quotedPrintable: boolean;
  /** The column at which a terminal broke lines, even inside a word. */
  foldWidth: number | null;
  /** The host name of a syslog whose lines have no "kernel:" tag, as a netconsole receiver writes it. */
  host: string | null;
};

const SAMPLE = { characters: 100_000, lines: 1000, datedLines: 20 };
const FOLD = { narrowest: 40, widest: 250, wordLength: 12 };

/** Whether a raw line reads as the rest of the one above it. */
export function isFoldedRest(raw: string): boolean {
  const line = stripPrefixes(stripQuote(raw));
  return line !== null && !line.prefixed && !canStartLine(line.text);
}

function findFoldWidth(lines: string[]): number | null {
  const counts = new Uint16Array(FOLD.widest + 2);
  for (const { length } of lines) {
    const width = Math.min(length, FOLD.widest + 1);
    counts[width] = (counts[width] ?? 0) + 1;
  }
  const brokenBetween = (from: number, to: number): number =>
    lines.filter(({ length }, index) => length >= from && length <= to && isFoldedRest(lines[index + 1] ?? "")).length;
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
  for (const line of lines.slice(0, 3 * SAMPLE.datedLines)) {
    const word = wordAfterClock(stripQuote(line));
    if (word !== null) words.push(word);
  }
  const [first] = words;
  return first && words.length >= 3 && words.every((word) => word === first) ? first : null;
}

export function surveyLayout(text: string): Layout {
  const lines = text.slice(0, SAMPLE.characters).split("\n", SAMPLE.lines);
  const quotedPrintable = isQuotedPrintable(text);
  return { quotedPrintable, foldWidth: quotedPrintable ? null : findFoldWidth(lines), host: findHost(lines) };
}
