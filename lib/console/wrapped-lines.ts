import { canStartLine, isHeading } from "./line-shapes";

/** What can only be the end of a frame or a headline. */
const TAIL =
  /^\s{0,8}(?:\[inline\]|[\w./+-]{1,200}\.(?:[chS]|rs):\d|\([\w./+-]{1,200}:\d|\[[a-z][\w-]{0,55}(?: [\da-f]{40})?\](?:,| *$| \S+:\d| from )|[\da-f]{40}\]|\/ \w|from \S+\+0x|CPU#\d+: |\((?:unreliable|discriminator|[PLK]\)))/;
/** What cannot be the end of a line. */
const DANGLING =
  /(?: (?:in|at|from|\/|in:|Not|tainted|Comm:|blocked|blocked for|for more|\(discriminator)|, at:|(?:^|\s)\?|(?:^|: |\s)\[<[\da-f]{8,16}>\]|^\s{0,8}(?:RIP:|(?:pc|lr|epc) :|caller is|Oops:|rcu:|watchdog:|hint:)|hint:|Tainted: [A-Z ]{1,24})$/;
const LAST_LETTERS = 48;
const WARNING_WITHOUT_FUNCTION = /^\s{0,8}WARNING: CPU: \d+ PID: \d+ at \S+$/;
const SENTENCE_ABOVE_TRACE = /(?:registered|became \S+|state|events?|created|memory|stored|used|\.\.\.) at$/;
/** Mailers wrap at 72 columns or more, of which quoting may take some. */
const NARROWEST_WRAP = 64;

export type WrappedLine = { text: string; prefixed: boolean; rawLength: number };

function endsMidSentence(text: string): boolean {
  const end = text.length > LAST_LETTERS ? `x${text.slice(-LAST_LETTERS)}` : text;
  return (DANGLING.test(end) && !SENTENCE_ABOVE_TRACE.test(end)) || WARNING_WITHOUT_FUNCTION.test(text);
}

/** Whether `next`, which has no logger's prefix, is the rest of `line`, moved down at a space by a mailer or an editor. */
export function continuesLine(line: WrappedLine, next: string): boolean {
  if (next === "") return false;
  if (line.text === "") return line.prefixed && !isHeading(next);
  if (TAIL.test(next) && !next.endsWith("!") && !next.endsWith("usage!")) return true;
  if (endsMidSentence(line.text)) return !isHeading(next) || /^\s*(?:Oops|rcu|watchdog):$/.test(line.text);
  if (!line.prefixed && !line.text.startsWith("Kernel panic")) return false;
  const firstWord = next.search(/\s|$/);
  return firstWord > 0 && line.rawLength + 1 + firstWord > NARROWEST_WRAP && !canStartLine(next);
}

const PAGER_MARK = /(?:[^->=][>$]|…)$/;
const NARROWEST_PAGER = 60;

/** `less -S` and journalctl end a line that is too wide with ">", nano and Emacs with "$". */
export function withoutPagerMark(text: string, rawLength: number): string | null {
  if (rawLength < NARROWEST_PAGER || !PAGER_MARK.test(text.slice(-2))) return null;
  return /<[\w/#(). -]{1,40}>$/.test(text.slice(-44)) ? null : text.slice(0, -1);
}
