import { chunked, groupBy } from "@/lib/collections";
import { sum } from "@/lib/cost/statistics";
import type { FileDiff, Hunk } from "@/lib/series/diff";
import { cutToWeight, pagesByWeight, textWeight } from "@/lib/text/page-weight";

const WEIGHTS = { patch: 2500, file: 1300, hunk: 300, diffLine: 270, messageLine: 190, mostOfMessage: 90_000 };
const LINES_A_PIECE = 25;
const LONGEST_LINE = 1000;

type Mailed = { index: number; commitMessage: string; files: FileDiff[] };

/** What one page shows of a patch. It has the message unless the patch began on an earlier page. */
export type PatchPart = { index: number; message: string | null; files: FileDiff[] };

/** A message, a file's heading, or some of its lines. `need` keeps a patch on one page if it fits on one. */
type Piece = {
  index: number;
  weight: number;
  need?: number;
  message?: string;
  file?: FileDiff;
  hunk?: Hunk;
  lines?: Hunk["lines"];
};

const cutLine = (text: string): string => (text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)} […]` : text);

function piecesOf({ index, commitMessage, files }: Mailed, room: number): Piece[] {
  const shown = cutToWeight(commitMessage, WEIGHTS.mostOfMessage, WEIGHTS.messageLine);
  const message = shown === commitMessage ? shown : `${shown}\n[The rest is in the download.]`;
  const weight = WEIGHTS.patch + textWeight(message) + WEIGHTS.messageLine * message.split("\n").length;
  const ofFiles = files.flatMap((file): Piece[] => {
    const pieces = file.hunks.flatMap((hunk) =>
      chunked(hunk.lines, LINES_A_PIECE).map((whole): Piece => {
        const lines = whole.map((line) => ({ ...line, text: cutLine(line.text) }));
        return {
          index,
          file,
          hunk,
          lines,
          weight: WEIGHTS.hunk + sum(lines.map(({ text }) => WEIGHTS.diffLine + textWeight(text))),
        };
      }),
    );
    const [first = { index, file, weight: 0 }, ...rest] = pieces;
    return [{ ...first, weight: first.weight + WEIGHTS.file + 4 * file.path.length }, ...rest];
  });
  const total = weight + sum(ofFiles.map((piece) => piece.weight));
  return [{ index, message, weight, need: total <= room ? total : weight }, ...ofFiles];
}

function joined(pieces: Piece[]): PatchPart[] {
  return [...groupBy(pieces, ({ index }) => index)].map(([index, own]) => ({
    index,
    message: own[0]?.message ?? null,
    files: [...groupBy(own, ({ file }) => file)].flatMap(([file, ofFile]) => {
      const hunks = [...groupBy(ofFile, ({ hunk }) => hunk)].flatMap(([hunk, ofHunk]) =>
        hunk ? { ...hunk, context: cutLine(hunk.context), lines: ofHunk.flatMap(({ lines = [] }) => lines) } : [],
      );
      return file ? { ...file, hunks } : [];
    }),
  }));
}

/** A posting's mails in order, on as many pages as it takes. Each page weighs `room` at most. */
export function diffPages(patches: Mailed[], room: number): PatchPart[][] {
  const pieces = patches.flatMap((patch) => piecesOf(patch, room));
  return pagesByWeight(pieces, room, ({ need, weight }) => need ?? weight).map(joined);
}

/** Which page, from 1, shows this line, else its file, else its patch. */
export function pageShowing(
  pages: PatchPart[][],
  { patch, file, line }: { patch?: number; file?: string; line?: number },
): number {
  const closeness = pages.map((page) => {
    const part = page.find(({ index }) => index === patch);
    const shown = part?.files.find(({ path }) => path === file);
    return [part, shown, shown?.hunks.some(({ lines }) => lines.some(({ newNumber }) => newNumber === line))].filter(
      Boolean,
    ).length;
  });
  return closeness.indexOf(Math.max(...closeness)) + 1 || 1;
}
