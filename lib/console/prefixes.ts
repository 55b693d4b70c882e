export type StrippedLine = {
  text: string;
  /** Whether a logger's prefix was found, which proves that a line starts here. */
  prefixed: boolean;
  /** The kernel's own stamp, in seconds. */
  uptime: number | null;
  /** The task ("T123") or CPU ("C1") that printed the line, under CONFIG_PRINTK_CALLER. */
  caller: string | null;
  /** A program on the machine filed the line, and so the log may span any number of boots. */
  filed?: boolean;
};

/** KASAN and s390 mark the faulting row of a dump with ">", which is no quote. */
const QUOTE = /^(?: {0,8}(?:>(?![\da-f]{8,16}:)|\|(?= |$))){1,30} ?/;

export function stripQuote(line: string): string {
  return line.includes(">") || line.includes("|") ? line.replace(QUOTE, "") : line;
}

/** A selection with the mouse often misses the first bracket. */
const UPTIME = /^\s{0,16}\[? {0,8}(\d{1,10}\.\d{3,9})(?: ?< {0,8}[\d.]{1,20}>|@\d{1,3})?\]/;
const CALLER = /^ ?\[ {0,6}([TC]\d{1,8})\]/;

/** Tried in any order and any number, since loggers wrap one another. */
const PLAIN_PREFIXES = [
  // dmesg -r, pstore, syslog on the wire
  /^\s{0,16}<\d{1,3}>(?:1 (?=\d{4}-))?/,
  // dmesg -x
  /^\s{0,16}(?:kern|user|daemon|syslog|auth) {0,4}:[a-z]{3,6} {0,4}: ?/,
  // dmesg -e, -H and -d -t
  /^\s{0,16}\[ {0,8}(?:[+-]?\d{1,10}[.,]\d{6}|< {0,8}\d{1,10}\.\d{6}>)\] ?/,
  // dmesg -T in any locale, the minute marks of dmesg -H, terminal programs' stamps
  /^\s{0,16}\[[^[\]:]{0,32}\d:\d\d(?::\d\d[^[\]:]{0,32}(?::\d\d)?)?\] ?/,
  // /dev/kmsg and extended netconsole, which may put the release first
  /^\s{0,16}(?:\d[\w.+-]{1,64},)?\d{1,3},\d{1,12},\d{1,18},[-c+](?:,[^;\s]{1,80})?;/,
  // journalctl -o short-unix, -o short-monotonic; the text of a syslogd banner
  /^\s{0,16}(?:\d{9,10}\.\d{6} )?(?:[\w.-]{1,64} )?kernel(?:\[\d\])?:(?: |$|(?=\S))/,
  // Markup that opens a block on the log's first line
  /^(?:`{1,3}|<pre>|<code>|\[code\])/,
  // journalctl -o export and -o verbose
  /^\s{0,16}MESSAGE=/,
  // Android vendors' CPU and task columns
  /^ ?(?:[ I-]?\(\d{1,2}\)\[\d{1,7}:[^\]]{1,16}\]|[ I]?\[\d{1,2}: {0,15}[^\]]{1,16}: {0,6}\d{1,7}\] ?)/,
];
const MAY_HAVE_PREFIX = /^\s{0,16}(?:[[<(`\d]|kern|user ?|daemon|syslog|auth|MESSAGE=|[\w.-]{1,64} kernel[:[])/;

const HAS_CLOCK = /\d[:.]\d\d[:.]\d\d/;
/** Up to five words of date in any language, then the time of day and its zone. */
const WALL_CLOCK =
  /^\s{0,16}(?:[\p{L}\p{M}\d.,/'’-]{1,16} {1,3}){0,5}?(?:\d{4}-\d\d-\d\d[T_])?\d\d?:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?:?(?:\s|$)/u;
const KERNEL_TAG = /^(?:[^\s:]{1,64} {1,3}){0,4}?(?:kernel|vmunix|klogd)(?:(?:\[\d{1,7}\])?: ?| - - - )/;
const PROGRAM_TAG =
  /^(?:[^\s:]{1,64} ){0,4}(?:[^\s[]{1,64}\[\d{1,7}\]|(?:daemon|user|auth\w*|cron|local\d)\.[a-z]{3,7} [^\s:]{1,64}): /;
const ADDRESS_AS_HOST = /^(?:\d{1,3}\.){3}\d{1,3}(?::\d{1,5})?:? /;
/** logcat takes what stands before a line's first colon as its tag, and pads it. */
const LOGCAT = /^(?: {0,6}(\d{1,7}) {1,6}\d{1,7} [VDIWEF] ([^:]{0,64}):|[VDIWEF]\/([^(]{0,64})\( {0,6}(\d{1,7})\):) ?/;

/** Lines that loggers add of their own. */
const LOGGER_LINE =
  /^\s{0,16}(?:_{0,2}[A-Z][A-Z_]{3,40}=\S|Message from syslogd@|Broadcast message from |dmesg-[\w-]{1,60}:$|lines \d+-\d+|-- (?:Boot|Reboot|Logs begin|Journal begins)|-{9} (?:beginning of|switch to) |\[s=[\da-f]{32};|[`~]{3}\w{0,20}$)/;

function withoutLogcatColumns(text: string): string | null {
  const match = LOGCAT.exec(text);
  if (!match) return text;
  const tag = (match[2] ?? match[3] ?? "").trimEnd();
  const message = text.slice(match[0].length);
  if (tag === "" || /^kernel$/i.test(tag)) return message;
  return (match[1] ?? match[4]) === "0" ? `${tag}: ${message}` : null;
}

/** Removes syslog's host and tag. Null when a program wrote the line, unless it only relays the kernel's. */
function afterClock(text: string, host: string | null): string | null {
  const kernel = KERNEL_TAG.exec(text);
  if (kernel) return text.slice(kernel[0].length);
  const program = PROGRAM_TAG.exec(text);
  if (program) return UPTIME.test(text.slice(program[0].length)) ? text.slice(program[0].length) : null;
  if (host && text.startsWith(`${host} `)) return text.slice(host.length + 1);
  return withoutLogcatColumns(text.replace(ADDRESS_AS_HOST, ""));
}

/** The word after the time of day, which is a host name if every line has the same one. */
export function wordAfterClock(line: string): string | null {
  const clock = HAS_CLOCK.test(line) ? WALL_CLOCK.exec(line) : null;
  return clock && (/^[A-Za-z][\w.-]{0,63}(?= )/.exec(line.slice(clock[0].length))?.[0] ?? "");
}

/** Removes one prefix. Returns the same text when there is none, and null for a line that is not the kernel's. */
function stripOne(line: StrippedLine, host: string | null): string | null {
  const { text } = line;
  if (MAY_HAVE_PREFIX.test(text)) {
    const stamp = UPTIME.exec(text) ?? CALLER.exec(text);
    if (stamp?.[1]) {
      if (stamp[1].includes(".")) line.uptime = Number(stamp[1]);
      else line.caller = stamp[1];
      return text.slice(stamp[0].length + (text[stamp[0].length] === " " ? 1 : 0));
    }
    for (const prefix of PLAIN_PREFIXES) {
      const match = prefix.exec(text);
      if (!match) continue;
      line.caller = /caller=([TC]\d+)/.exec(match[0])?.[1] ?? line.caller;
      return text.slice(match[0].length);
    }
  }
  if (line.uptime !== null) return text;
  const clock = HAS_CLOCK.test(text) ? WALL_CLOCK.exec(text) : null;
  if (clock) {
    line.filed = KERNEL_TAG.test(text.slice(clock[0].length));
    return afterClock(text.slice(clock[0].length), host);
  }
  return text[1] === "/" ? withoutLogcatColumns(text) : text;
}

const MOST_PREFIXES = 8;

/** Null for a line that the kernel did not print. `host` is a name known to follow the time of day. */
export function stripPrefixes(raw: string, host: string | null = null): StrippedLine | null {
  const line: StrippedLine = { text: raw, prefixed: false, uptime: null, caller: null };
  if (LOGGER_LINE.test(raw) && !raw.includes("MESSAGE=")) return null;
  for (let count = 0; count < MOST_PREFIXES; count++) {
    const rest = stripOne(line, host);
    if (rest === null) return null;
    if (rest.length === line.text.length) break;
    line.text = rest;
    line.prefixed = true;
  }
  return line;
}

/** Also removes a prefix that only this log has, and any known ones after it. */
export function stripOwnPrefix(line: StrippedLine, prefix: RegExp): StrippedLine | null {
  const own = prefix.exec(line.text);
  if (!own) return line;
  const rest = stripPrefixes(line.text.slice(own[0].length));
  return rest && { ...rest, prefixed: true, uptime: rest.uptime ?? line.uptime, caller: rest.caller ?? line.caller };
}
