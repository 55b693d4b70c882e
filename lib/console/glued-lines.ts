import { FRAME_START, HEADINGS } from "./line-shapes";

const UPTIME = "(?:<\\d{1,3}>)?\\[ {0,8}\\d{1,10}\\.\\d{6}\\]";
const DMESG_CLOCK = "\\[(?:[^[\\]:]{3,24} \\d\\d:\\d\\d:\\d\\d \\d{4}| {0,8}\\+\\d{1,6}\\.\\d{6})\\]";
const SYSLOG =
  "(?:[A-Z][a-z]{2} [ \\d]\\d |\\d{4}-\\d\\d-\\d\\dT)\\d\\d:\\d\\d:\\d\\d\\S{0,16} \\S{1,64} [^\\s:]{1,64}: ";
const KMSG = "(?<![\\d,])\\d{1,2},\\d{1,12},\\d{1,18},[-c+];";

const HAS_STAMP = /\.\d{6}\]|\d:\d\d:\d\d|,[-c+];/;
const OPENING_UPTIME = new RegExp(`^${UPTIME}`);
/** Syslog's prefix and the stamp after it are one prefix. */
const STAMP = new RegExp(`${SYSLOG}(?:${UPTIME})?|${UPTIME}|${DMESG_CLOCK}|${KMSG}`, "g");

function cutBefore(line: string, starts: RegExp): string[] {
  const pieces: string[] = [];
  let from = 0;
  for (const { index } of line.matchAll(starts)) {
    if (index > from) pieces.push(line.slice(from, index));
    from = index;
  }
  pieces.push(line.slice(from));
  return pieces;
}

/** Cuts a line before each time stamp in it: newlines were lost, or a second writer broke in. Null if there is none. */
export function splitAtStamps(line: string): string[] | null {
  if (!HAS_STAMP.test(line.replace(OPENING_UPTIME, ""))) return null;
  const pieces = cutBefore(line, STAMP);
  return pieces.length > 1 ? pieces : null;
}

const ARM_CALL = "(?:\\[<[\\da-f]{8}>\\] \\()?[\\w.]{1,200}(?: \\[\\w{1,56}\\])?\\)? from (?:\\[<|[\\w.]{1,200}\\+0x)";
const SHORTEST_RUN_ON = 60;
const RUN_ON =
  /\S (?:PC is at |unreferenced object 0x|Uninit was )|\S ?Call [Tt]race:|Call [Tt]race: {0,9}\S|\/0x[\da-f]{1,8}(?: \S{1,200}){0,2} {1,9}(?:\? )?[\w.]{1,99}\+0x/;
const LINE_START = new RegExp(
  `(?<!(?:WARNING|BUG|Oops|error|rcu|watchdog|syncing): )(?:${HEADINGS})|={20,}|(?<!\\(target:) (?:\\? |(?:\\(?\\[<?[\\da-f]{8,16}>?\\] ){1,2}(?:\\? )?)?(?=${FRAME_START})| (?=${ARM_CALL})`,
  "g",
);

/** Cuts a report that lost its newlines and has no stamps. It cuts too eagerly, and leaves mending to the unwrapper. */
export function splitRunOn(text: string): string[] | null {
  if (text.length < SHORTEST_RUN_ON || !RUN_ON.test(text)) return null;
  return cutBefore(text, LINE_START);
}
