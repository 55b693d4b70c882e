export type LineVisitor = (line: string, number: number) => void;

/** Parts the lines that one pasted line stands for. Pasted text has lost its own control characters by then. */
export const INNER_NEWLINE = "\v";

type Part = { start: number; end: number; firstLine: number; dump: string; part: number };

const PSTORE_HEADER = /^[> ]{0,20}((?:Oops|Panic|Emergency|Shutdown|Unknown)#\d{1,6}) Part(\d{1,4}) ?$/gm;
/** Neighbouring lines of every register dump: the kernel prints the first directly above the second. */
const NEIGHBOURS = [
  { above: /Comm: |Tainted: /, below: "Hardware name: " },
  { above: /Call Trace:/, below: "<TASK>" },
];

const NEARBY = 400;

function countNewlines(text: string, start: number, end: number): number {
  let count = 0;
  for (let at = text.indexOf("\n", start); at >= 0 && at < end; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

function visitForwards(text: string, { start, end, firstLine }: Part, visit: LineVisitor): void {
  for (let at = start, number = firstLine; at < end; number++) {
    const newline = text.indexOf("\n", at);
    const lineEnd = newline < 0 ? end : newline;
    // One blank line says as much as many.
    if (lineEnd > at || text[at - 2] !== "\n") visit(text.slice(at, lineEnd), number);
    at = lineEnd + 1;
  }
}

function visitBackwards(text: string, visit: LineVisitor): void {
  for (let end = text.length, number = countNewlines(text, 0, end) + 1; end > 0; number--) {
    const newline = text.lastIndexOf("\n", end - 1);
    visit(text.slice(newline + 1, end), number);
    end = newline;
  }
}

/** pstore numbers a dump's parts from its end, so Part1 holds the last lines, wherever it was pasted. */
function partsInOrder(text: string): Part[] {
  let current: Part = { start: 0, end: text.length, firstLine: 1, dump: "", part: 0 };
  if (!text.includes("Part")) return [current];
  const dumps = [[current]];
  let partsSeen = new Set<number>();
  for (const header of text.matchAll(PSTORE_HEADER)) {
    const previous = current;
    previous.end = header.index;
    current = {
      start: header.index + header[0].length + 1,
      end: text.length,
      firstLine: previous.firstLine + countNewlines(text, previous.start, previous.end) + 1,
      dump: header[1] ?? "",
      part: Number(header[2]),
    };
    if (current.dump !== previous.dump || partsSeen.has(current.part)) {
      dumps.push([]);
      partsSeen = new Set();
    }
    partsSeen.add(current.part);
    dumps.at(-1)?.push(current);
  }
  return dumps.flatMap((parts) => parts.sort((a, b) => b.part - a.part));
}

/** `journalctl -r` prints the newest line first. */
function isNewestFirst(text: string): boolean {
  for (const { above, below } of NEIGHBOURS) {
    const at = text.indexOf(below);
    if (at < 0) continue;
    const before =
      text
        .slice(Math.max(0, at - NEARBY), at)
        .split("\n")
        .at(-2) ?? "";
    const after = text.slice(at, at + NEARBY).split("\n", 2)[1] ?? "";
    return above.test(after) && !above.test(before) && /kernel: |\.\d{6}\]/.test(after);
  }
  return false;
}

/** Visits the lines in the order that the kernel printed them, each with its number in the text. */
export function forEachLine(text: string, visit: LineVisitor): void {
  if (isNewestFirst(text)) visitBackwards(text, visit);
  else for (const part of partsInOrder(text)) visitForwards(text, part, visit);
}
