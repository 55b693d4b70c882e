import { diffArrays } from "diff";
import type { ClonePair, CodeCopy } from "./measurement";

/** "renamed" is a name that is replaced the same way wherever it stands; "differs" is any other difference. */
export type Piece = { text: string; mark: "same" | "renamed" | "differs" };
export type CopyLine = { number: number; pieces: Piece[] };
export type CopyRow = { original: CopyLine | null; copy: CopyLine | null };

type Line = CodeCopy["lines"][number];
type Change = { original: Piece[]; copy: Piece[] };

const PIECE = /\w+|\s+|[^\w\s]/g;
const NAME = /^[A-Za-z_]/;

function shapeOf({ text }: Line): string {
  return text.replace(/\w+/g, "$").replace(/\s+/g, "");
}

/** Lines of the same shape face each other; so do the unlike lines between them, as far as both sides have any. */
function pairLines(original: Line[], copy: Line[]): [Line | undefined, Line | undefined][] {
  const pairs: [Line | undefined, Line | undefined][] = [];
  let [left, right, leftEnd, rightEnd] = [0, 0, 0, 0];
  const flush = (): void => {
    while (left < leftEnd || right < rightEnd)
      pairs.push([left < leftEnd ? original[left++] : undefined, right < rightEnd ? copy[right++] : undefined]);
  };
  for (const { added, removed, count } of diffArrays(original.map(shapeOf), copy.map(shapeOf))) {
    if (!added && !removed) flush();
    if (!added) leftEnd += count;
    if (!removed) rightEnd += count;
    if (!added && !removed) flush();
  }
  flush();
  return pairs;
}

function piecesOf(line: Line | undefined): Piece[] {
  return (line?.text.match(PIECE) ?? []).map((text) => ({ text, mark: "same" }));
}

/** Pieces that stand in the same place and differ; where the lines are unlike, the runs that differ. */
function changesBetween(originalPieces: Piece[], copyPieces: Piece[]): Change[] {
  const [original = [], copy = []] = [originalPieces, copyPieces].map((all) => all.filter(({ text }) => text.trim()));
  if (original.length === copy.length)
    return original.map((piece, index) => ({ original: [piece], copy: copy.slice(index, index + 1) }));
  const changes: Change[] = [];
  let open: Change | null = null;
  for (const { added, removed, value } of diffArrays(original, copy, { comparator: (a, b) => a.text === b.text })) {
    if (!added && !removed) open = null;
    else {
      open ??= changes[changes.push({ original: [], copy: [] }) - 1] as Change;
      open[added ? "copy" : "original"].push(...value);
    }
  }
  return changes;
}

/** Lines the copies up and marks their differences. A name that one line forgot to rename is marked too. */
export function sideBySide({ original, copy }: ClonePair): CopyRow[] {
  const rows = pairLines(original.lines, copy.lines).map(([left, right]) => ({
    original: left ? { number: left.number, pieces: piecesOf(left) } : null,
    copy: right ? { number: right.number, pieces: piecesOf(right) } : null,
  }));
  const changes = rows.flatMap((row) => changesBetween(row.original?.pieces ?? [], row.copy?.pieces ?? []));
  const spell = (pieces: Piece[]): string => pieces.map(({ text }) => text).join(" ");
  const becomes = new Map<string, string[]>();
  for (const change of changes)
    becomes.set(spell(change.original), [...(becomes.get(spell(change.original)) ?? []), spell(change.copy)]);

  for (const change of changes) {
    const [from, to] = [spell(change.original), spell(change.copy)];
    const outcomes = becomes.get(from) ?? [];
    const isUsual = outcomes.filter((outcome) => outcome === to).length > outcomes.length / 2;
    const areNames = change.original.length === 1 && change.copy.length === 1 && NAME.test(from) && NAME.test(to);
    if (from === to && (isUsual || !areNames)) continue;
    for (const piece of [...change.original, ...change.copy]) piece.mark = areNames && isUsual ? "renamed" : "differs";
  }
  return rows;
}
