import { diffArrays } from "diff";
import type { DiffLine } from "./diff";

export type LinePiece = { text: string; changed: boolean };

const MAX_LINE_LENGTH = 300;
/** When less of a line survives, it was rewritten, and marks would be noise. */
const MIN_SHARE_KEPT = 0.5;

function tokens(text: string): string[] {
  return text.match(/\w+|\s+|./gsu) ?? [];
}

function comparePair(removed: string, added: string): [LinePiece[], LinePiece[]] | null {
  if (Math.max(removed.length, added.length) > MAX_LINE_LENGTH) return null;
  const pieces = diffArrays(tokens(removed), tokens(added), { maxEditLength: 20 }) ?? [];
  const kept = pieces
    .flatMap((piece) => (piece.added || piece.removed ? [] : piece.value))
    .join("")
    .trim();
  if (kept.length < MIN_SHARE_KEPT * Math.max(1, removed.trim().length, added.trim().length)) return null;
  const without = (side: "added" | "removed"): LinePiece[] =>
    pieces.flatMap((piece) =>
      piece[side] ? [] : [{ text: piece.value.join(""), changed: piece.added || piece.removed }],
    );
  return [without("added"), without("removed")];
}

/** Where some lines are replaced by as many others, the words that differ within each pair. */
export function changedWords(lines: DiffLine[]): Map<DiffLine, LinePiece[]> {
  const marked = new Map<DiffLine, LinePiece[]>();
  const kinds = lines.map(({ kind }) => kind[0]).join("");
  for (const { 0: run, index } of kinds.matchAll(/r+a*/g)) {
    const count = run.indexOf("a");
    for (let offset = 0; count * 2 === run.length && offset < count; offset++) {
      const [removed, added] = [lines[index + offset], lines[index + count + offset]] as [DiffLine, DiffLine];
      const pair = comparePair(removed.text, added.text);
      if (pair) marked.set(removed, pair[0]).set(added, pair[1]);
    }
  }
  return marked;
}
