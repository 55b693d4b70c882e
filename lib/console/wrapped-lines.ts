import { canStartLine, isHeading } from "./line-shapes";

/** What can only be the end of a frame or a headline. */
const TAIL =
  /^\s{0,8}(?:\[inline\]|[\w./+-]{1,200}\.(?:[chS]|rs):\d|\([\w./+-]{1,200}:\d|\[[a-z][\w-]{0,55}(?: [\da-f]{40})?\](?:,|\)| *$| \S+:\d| from )|[\da-f]{40}\]|\/ \w|from (?:\S+\+0x|\[<)|\([\w.]{1,200}(?:\+0x| \S+:\d|\) from|\)$|$)|CPU#\d+: |\((?:unreliable|discriminator|[PLK]\)))/;
/** Words that cannot end a line. */
const DANGLING_WORDS = new Set(
  "in at from address / in: at: ? Not Comm: blocked for more (discriminator RIP: NIP LR hint:".split(" "),
);
const DANGLING_LINE =
  /^\s{0,8}(?:(?:pc|lr|epc) :|caller is|RIP: [\da-f]{4}:)$|\[<?[\da-f]{8,16}>?\]$|\(\d{1,12}\):$|(?:Comm: .{1,40} |^\s{0,8})(?:Not tainted|Tainted:[A-Z ]{0,24})$/;
const DANGLING_LINE_END = /[:sd\]A-Z ]/;
/** A whole frame, from a kernel without symbols. */
const BARE_ADDRESS = /^\s*\[<\w+>\]$/;
const LONGEST_DANGLING_WORD = 16;
const WITHOUT_FUNCTION = /^\s{0,8}(?:WARNING: CPU: \d+ PID: \d+ at \S+|(?:epc|ra|ERA) {0,4}: [\da-f]{8,16})$/;
/** These end in "at:", and the place follows on a line of its own. */
const SENTENCE_ABOVE_TRACE = /[^,] at:$|(?:mapping|created|bytes? at offset \S+) (?:at|in)$/;
/** Mailers wrap at 72 columns or more, of which quoting may take some. */
const NARROWEST_WRAP = 64;

export type WrappedLine = { text: string; prefixed: boolean; rawLength: number };

export function endsMidSentence(text: string): boolean {
  const last = text[text.length - 1] ?? ".";
  if (last === "]" && text.endsWith("[inline]")) return false;
  if (WITHOUT_FUNCTION.test(text)) return true;
  if ((last >= "0" && last <= "9") || ".!=-".includes(last)) return false;
  const space = text.lastIndexOf(" ");
  if (text.length - space > LONGEST_DANGLING_WORD || !DANGLING_WORDS.has(text.slice(space + 1)))
    return DANGLING_LINE_END.test(last) && DANGLING_LINE.test(text);
  return !SENTENCE_ABOVE_TRACE.test(text);
}

/** Whether `next`, which has no logger's prefix, is the rest of `line`, moved down at a space by a mailer or an editor. */
export function continuesLine(line: WrappedLine, next: string): boolean {
  if (next === "") return false;
  if (line.text === "") return line.prefixed && !isHeading(next);
  if (TAIL.test(next) && !next.endsWith("!") && !next.endsWith("usage!")) return true;
  if (endsMidSentence(line.text))
    return !isHeading(next) && !(BARE_ADDRESS.test(line.text) && next.trimStart().startsWith("[<"));
  if (!line.prefixed && !line.text.startsWith("Kernel panic")) return false;
  // A break at two spaces leaves one of them.
  const firstWord = next.replace(/^ /, "").search(/\s|$/);
  return firstWord > 0 && line.rawLength + 1 + firstWord > NARROWEST_WRAP && !canStartLine(next);
}

const PAGER_MARK = /(?:[^->=][>$]|…)$/;
const NARROWEST_PAGER = 60;

/** `less -S` and journalctl end a line that is too wide with ">", nano and Emacs with "$". */
export function withoutPagerMark(text: string, rawLength: number): string | null {
  if (rawLength < NARROWEST_PAGER || !PAGER_MARK.test(text.slice(-2))) return null;
  return /<[\w/#(). -]{1,40}>$/.test(text.slice(-44)) ? null : text.slice(0, -1);
}
