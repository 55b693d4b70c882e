export type LineVisitor = (line: string, number: number) => void;

type Part = { start: number; end: number; firstLine: number; dump: string; part: number };

const PSTORE_HEADER = /^[> ]{0,20}((?:Oops|Panic|Emergency|Shutdown|Unknown)#\d{1,6}) Part(\d{1,4}) ?$/gm;
/** The kernel prints these in the other order. */
const REVERSED_TRACE = /<(?:TASK|IRQ)> ?\n[^\n]{0,120}Call Trace:/;
const FORWARD_TRACE = /Call Trace: ?\n[^\n]{0,120}<(?:TASK|IRQ)>/;

function countNewlines(text: string, start: number, end: number): number {
  let count = 0;
  for (let at = text.indexOf("\n", start); at >= 0 && at < end; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

function visitForwards(text: string, { start, end, firstLine }: Part, visit: LineVisitor): void {
  for (let at = start, number = firstLine; at < end; number++) {
    const newline = text.indexOf("\n", at);
    const lineEnd = newline < 0 ? end : newline;
    visit(text.slice(at, lineEnd), number);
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
  const dumps = [[current]];
  let partsSeen = new Set<number>();
  for (const header of text.includes(" Part") ? text.matchAll(PSTORE_HEADER) : []) {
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
  return !FORWARD_TRACE.test(text) && REVERSED_TRACE.test(text);
}

/** Visits the lines in the order that the kernel printed them, each with its number in the text. */
export function forEachLine(text: string, visit: LineVisitor): void {
  if (isNewestFirst(text)) visitBackwards(text, visit);
  else for (const part of partsInOrder(text)) visitForwards(text, part, visit);
}
