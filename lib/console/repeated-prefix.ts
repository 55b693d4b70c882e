import { stripPrefixes, stripQuote } from "./prefixes";

/** The kernel prints each of these at the very start of a line, so whatever stands before one is a prefix. */
const LINE_OPENING =
  /Call [Tt]race:|Hardware name: |Modules linked in:|unreferenced object 0x|Backtrace:|BUG: K[A-Z]+: /g;
/** The kernel's own stamp shows where its line starts, whatever stands before it. */
const BEFORE_UPTIME = /^.{1,160}?(?=\[ {0,8}\d{1,10}\.\d{6}\])/;
/** Indentation, or markup that opens here and closes at the line's end. */
const NO_PREFIX = /^\s*(?:\*{2,3}|`|<[a-z][^<>]*>)?$/;
const MOST_OPENINGS = 3;
const LONGEST_PREFIX = 160;
const NEIGHBOURS = { read: 8, needed: 3, characters: 2000 };
const PIECE = /\[[^\]]*\]|\([^)]*\)|[\p{L}\p{N}_][\p{L}\p{N}_.-]*|\s+|./gu;

/** What is left of a line without the prefixes that are known. */
function remainder(line: string): string {
  return stripPrefixes(stripQuote(line).replace(BEFORE_UPTIME, ""))?.text ?? "";
}

/**
 * A pattern for prefixes like this one. Numbers and whatever is in brackets may differ between lines, and so may words
 * when there is enough punctuation to know the prefix by.
 */
function shapeOf(prefix: string): RegExp {
  const pieces = prefix.trim().match(PIECE) ?? [];
  const wordsVary = pieces.filter((piece) => /^[^\p{L}\p{N}_\s]/u.test(piece)).length > 1;
  const shapes = pieces.map((piece) => {
    if (piece.trim() === "") return "\\s{0,16}";
    if (/^\[.*\]$/.test(piece)) return "\\[[^\\]]{0,80}\\]";
    if (/^\(.*\)$/.test(piece)) return "\\([^)]{0,80}\\)";
    if (!/^[\p{L}\p{N}_]/u.test(piece)) return piece.replace(/[$()*+./?[\\\]^{|}]/, "\\$&");
    return wordsVary || /[\d.]/.test(piece) ? "[\\p{L}\\p{N}_.-]{1,64}(?![\\p{L}\\p{N}_.-])" : piece;
  });
  return new RegExp(`^\\s{0,16}${shapes.join("")}[ \\t]?`, "u");
}

/** A prefix of no known logger that stands before line after line, such as a test harness's label. */
export function findRepeatedPrefix(text: string): RegExp | null {
  LINE_OPENING.lastIndex = 0;
  for (let tried = 0; tried < MOST_OPENINGS; tried++) {
    const found = LINE_OPENING.exec(text);
    if (!found) break;
    const { index, 0: opening } = found;
    const start = text.lastIndexOf("\n", index) + 1;
    if (index === start) return null;
    if (index - start > LONGEST_PREFIX) continue;
    const prefix = remainder(text.slice(start, index) + opening).slice(0, -opening.length);
    if (NO_PREFIX.test(prefix)) return null;
    const shape = shapeOf(prefix);
    const below = text.slice(start, start + NEIGHBOURS.characters).split("\n", NEIGHBOURS.read);
    if (below.filter((line) => shape.test(remainder(line))).length >= NEIGHBOURS.needed) return shape;
  }
  return null;
}
