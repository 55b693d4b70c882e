import { withBacktracesAsDumps } from "./crash-session";
import { decodeQuotedPrintable, embeddedLines, plainText } from "./escapes";
import { splitAtStamps, splitRunOn } from "./glued-lines";
import { isFoldedRest, type Layout, surveyLayout } from "./layout";
import { forEachLine, INNER_NEWLINE } from "./line-order";
import { canStartLine, isBare, isPristine } from "./line-shapes";
import { withoutMarkup } from "./markup";
import { withPanicLinksOpened } from "./panic-link";
import { type StrippedLine, stripOwnPrefix, stripPrefixes, stripQuote } from "./prefixes";
import { RepeatFilter } from "./repeats";
import { continuesLine, endsMidSentence, withoutPagerMark } from "./wrapped-lines";

/** One line as the kernel printed it. */
export type KernelLine = {
  text: string;
  /** Where it starts in the pasted text, from 1. */
  number: number;
  /** The task ("T123") or CPU ("C1") that printed it, if the log says. */
  caller: string | null;
  /** The kernel's own stamp in seconds, if the log has it. */
  uptime: number | null;
  /** A pager cut its end off. */
  cut: boolean;
} & Pick<StrippedLine, "filed">;

/** The kernel's own limit for one message is 1,024 bytes. */
export const LONGEST_LINE = 1024;

type OpenLine = KernelLine & StrippedLine & { rawLength: number; isBanner: boolean };

/** Holds one line back, since the next may be the rest of it. */
class LineAssembler {
  private open: OpenLine | null = null;
  private expectsBanner = false;
  private isOpenPristine = false;
  private readonly repeats = new RepeatFilter();

  constructor(
    private readonly layout: Layout,
    private readonly visit: (line: KernelLine) => void,
  ) {}

  addRaw(raw: string, number: number): void {
    if (isPristine(raw) && (this.isOpenPristine || !endsMidSentence(this.open?.text ?? ""))) {
      this.finish();
      this.open = {
        text: raw,
        number,
        caller: null,
        cut: false,
        prefixed: false,
        uptime: null,
        rawLength: raw.length,
        isBanner: false,
        filed: undefined,
      };
      this.isOpenPristine = true;
      return;
    }
    this.isOpenPristine = false;
    if (!this.layout.quotedPrintable && !this.layout.prefix && isBare(raw)) {
      this.add({ text: raw.trimEnd(), prefixed: false, uptime: null, caller: null }, number, raw.length);
      return;
    }
    const decoded = this.layout.quotedPrintable ? decodeQuotedPrintable(raw) : raw;
    const lines = decoded.includes("\n") ? decoded.split("\n") : embeddedLines(decoded);
    if (lines) for (const line of lines) this.addLine(line, number);
    else this.addLine(decoded, number);
  }

  finish(): void {
    if (this.open && !this.repeats.isRepeat(this.open)) this.visit(this.open);
    this.open = null;
  }

  private addLine(raw: string, number: number): void {
    const unquoted = stripQuote(raw);
    if (unquoted.includes("Message from syslogd@")) {
      this.expectsBanner = true;
      if (!unquoted.includes("kernel:")) return;
    }
    const pieces = this.layout.prefix?.test(unquoted) ? null : splitAtStamps(unquoted);
    if (!pieces) {
      this.addPiece(unquoted, number, raw.length, false);
      return;
    }
    for (const [index, piece] of pieces.entries()) this.addPiece(piece, number, raw.length, index === 0);
  }

  private addPiece(piece: string, number: number, rawLength: number, beforeStamp: boolean): void {
    const { host, prefix } = this.layout;
    const known = stripPrefixes(piece, host);
    const line = known && prefix ? stripOwnPrefix(known, prefix) : known;
    if (!line) return;
    line.text = withoutMarkup(line.text.trimEnd());
    if (beforeStamp && !this.isWorthKeeping(line)) return;
    const runOn = splitRunOn(line.text);
    if (!runOn) this.add(line, number, rawLength);
    for (const [index, text] of runOn?.entries() ?? []) {
      this.add({ ...line, text: text.trimEnd(), prefixed: line.prefixed && index === 0, uptime: null }, number, 0);
    }
  }

  /** What stands before a stamp is mostly an outer prefix, such as a file name from grep or a shell's prompt. */
  private isWorthKeeping({ text, prefixed, uptime }: StrippedLine): boolean {
    if (text === "") return false;
    if (uptime !== null || canStartLine(text) || text.includes("messages dropped")) return true;
    return prefixed ? text.includes(" ") : this.open !== null && continuesLine({ ...this.open, rawLength: 0 }, text);
  }

  private add({ text, prefixed, uptime, caller, filed }: StrippedLine, number: number, rawLength: number): void {
    const { open } = this;
    if (open && !prefixed && open.text.length < LONGEST_LINE && continuesLine(open, text)) {
      open.text = `${open.text} ${text.trimStart()}`.slice(0, LONGEST_LINE);
      open.rawLength = rawLength;
      return;
    }
    this.finish();
    const uncut = withoutPagerMark(text, rawLength);
    const isBanner = this.expectsBanner;
    this.expectsBanner &&= text === "";
    const kept = (uncut ?? text).slice(0, LONGEST_LINE);
    this.open = { text: kept, number, caller, cut: uncut !== null, prefixed, uptime, rawLength, isBanner, filed };
  }
}

function quoteOf(line: string): string {
  return line.slice(0, line.length - stripQuote(line).length);
}

/** If `row` was broken off in mid-line and `next` is its rest, `row` as it is to be joined. `first` began the line. */
function brokenOff(first: string, row: string, width: number, next: string, layout: Layout): string | null {
  if (layout.quotedPrintable) return row.endsWith("=") ? row.slice(0, -1) : null;
  if (layout.reflowed) return row !== "" && next !== "" ? `${row} ` : null;
  return width === layout.foldWidth && !row.endsWith("  ") && isFoldedRest(first, next) ? row : null;
}

/** Visits the kernel's lines in any pasted text, in one pass and without keeping them. */
export function readKernelLines(pasted: string, visit: (line: KernelLine) => void): void {
  const plain = plainText(pasted);
  const text = withBacktracesAsDumps(withPanicLinksOpened(plain, plainText));
  const layout = surveyLayout(text);
  const assembler = new LineAssembler(layout, visit);
  const line = { first: "", quote: "", start: "", number: 0 };
  let row = "";
  let rowWidth = 0;
  const addRow = (next: string, number: number): void => {
    const piece = line.number > 0 ? brokenOff(line.first, row, rowWidth, next, layout) : null;
    if (piece !== null) {
      if (line.start === "") line.quote = quoteOf(line.first);
      line.start += piece;
    } else {
      if (line.number > 0) assembler.addRaw(line.start + row, line.number);
      line.first = next;
      line.start = "";
      line.number = number;
    }
    // Each row of a quoted line has the quote marks again.
    row = piece !== null && next.startsWith(line.quote) ? next.slice(line.quote.length) : next;
    rowWidth = next.length;
  };
  const addRows = (rows: string, number: number): void => {
    for (const next of rows.split(INNER_NEWLINE)) addRow(next, number);
  };
  forEachLine(text, text === plain ? addRow : addRows);
  if (line.number > 0) assembler.addRaw(line.start + row, line.number);
  assembler.finish();
}
