/** Rewrites a kernel log, given as bare lines, in the forms in which people paste one. */
export type Form = (lines: string[]) => string;

const micros = (index: number): string => String(1000 + 7 * index).padStart(6, "0");
const uptime = (index: number): string => `[  412.${micros(index)}]`;

function prefixed(prefix: (index: number) => string): Form {
  return (lines) => lines.map((line, index) => prefix(index) + line).join("\n");
}

const dmesg = prefixed((index) => `${uptime(index)} `);
const journal = prefixed(() => "Mar 09 07:41:18 bench kernel: ");
const bare: Form = (lines) => lines.join("\n");

function then(first: Form, second: Form): Form {
  return (lines) => second(first(lines).split("\n"));
}

function eachLine(rewrite: (line: string, index: number) => string | string[]): Form {
  return (lines) => lines.flatMap(rewrite).join("\n");
}

function wrapAtSpaces(width: number): Form {
  return eachLine((line) => {
    const rows = [];
    let rest = line;
    while (rest.length > width) {
      const before = rest.lastIndexOf(" ", width);
      const space = rest.slice(0, Math.max(before, 0)).trim() ? before : rest.indexOf(" ", width);
      if (space < 0) break;
      rows.push(rest.slice(0, space));
      rest = rest.slice(space + 1);
    }
    return [...rows, rest];
  });
}

function foldAt(width: number): Form {
  return eachLine((line) => line.match(new RegExp(`.{1,${width}}`, "g")) ?? [""]);
}

const quotedPrintable = eachLine((line) => {
  const escaped = line.replace(
    /=|\t| $/g,
    (char) => `=${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`,
  );
  return escaped.match(/(?:=..|.){1,73}/g)?.join("=\n") ?? "";
});

const quoted = prefixed(() => "> ");

/** Forms that only put something before or after each line. */
export const PREFIX_FORMS: Record<string, Form> = {
  dmesg,
  "dmesg with caller ids": prefixed((index) => `${uptime(index)}[ T2741] `),
  "dmesg -r": prefixed((index) => `<4>${uptime(index)} `),
  "dmesg -x": prefixed((index) => `kern  :warn  : ${uptime(index)} `),
  "dmesg -x -t": prefixed(() => "kern  :alert : "),
  "dmesg -T": prefixed(() => "[Tue Jun  3 14:07:52 2025] "),
  "dmesg -T in French": prefixed(() => "[mar. juin  3 14:07:52 2025] "),
  "dmesg -T in Chinese": prefixed(() => "[二 6月  3 14:07:52 2025] "),
  "dmesg -T -d": prefixed(() => "[Tue Jun  3 14:07:52 2025 <    0.000007>] "),
  "dmesg -d": prefixed((index) => `[  412.${micros(index)} <    0.000007>] `),
  "dmesg -d -t": prefixed(() => "[<    0.000007>] "),
  "dmesg -H": prefixed((index) => (index === 0 ? "[Jun 3 14:07] " : "[  +0.000007] ")),
  "dmesg --time-format iso": prefixed((index) => `2025-06-03T14:07:52,${micros(index)}+02:00 `),
  "dmesg --color": eachLine((line, index) => `\x1b[32m${uptime(index)} \x1b[0m\x1b[31m${line}\x1b[0m`),
  "colours without their ESC": eachLine((line, index) => `[32m${uptime(index)} [0m[1;31m${line}[0m`),
  "/dev/kmsg": prefixed((index) => `4,${2200 + index},412${micros(index)},-;`),
  "extended netconsole": prefixed((index) => `6.12.4-1,4,${2200 + index},412${micros(index)},-,caller=T2741;`),
  "netconsole into syslog": prefixed((index) => `Mar  9 07:41:18 192.0.2.7 ${uptime(index)} `),
  "netconsole into syslog, no stamps": prefixed(() => "Mar  9 07:41:18 bench "),
  "netconsole through a relay": prefixed((index) => `Mar  9 07:41:18 logs socat[311]: ${uptime(index)} `),
  journalctl: journal,
  "journalctl in French": prefixed(() => "févr. 09 07:41:18 bench kernel: "),
  "journalctl in Japanese": prefixed(() => " 3月 09 07:41:18 bench kernel: "),
  "journalctl in Hindi": prefixed(() => "मार्च 09 07:41:18 bench kernel: "),
  "journalctl in Vietnamese": prefixed(() => "Thg 3 09 07:41:18 bench kernel: "),
  "journalctl --no-hostname": prefixed(() => "Mar 09 07:41:18 kernel: "),
  "journalctl -o short-full": prefixed(() => "Mon 2026-03-09 07:41:18 CET bench kernel: "),
  "journalctl -o short-iso": prefixed(() => "2026-03-09T07:41:18+0100 bench kernel: "),
  "journalctl -o short-precise": prefixed((index) => `Mar 09 07:41:18.${micros(index)} bench kernel: `),
  "journalctl -o short-monotonic": prefixed((index) => `${uptime(index)} bench kernel: `),
  "journalctl -o short-unix": prefixed((index) => `1773038478.${micros(index)} bench kernel: `),
  "journalctl -o json": eachLine((line) => JSON.stringify({ PRIORITY: "4", MESSAGE: line, _TRANSPORT: "kernel" })),
  "journalctl -o export": eachLine((line) => ["__CURSOR=s=1f", "_TRANSPORT=kernel", `MESSAGE=${line}`]),
  "journalctl -o json-pretty": eachLine((line) => JSON.stringify({ __CURSOR: "s=1f", MESSAGE: line }, null, "\t")),
  "dmesg --json": (lines) => JSON.stringify({ dmesg: lines.map((msg) => ({ pri: 4, time: 412.001, msg })) }, null, 3),
  rsyslog: prefixed((index) => `Mar  9 07:41:18 bench kernel: ${uptime(index)} `),
  "syslog, RFC 5424": prefixed((index) => `<4>1 2026-03-09T07:41:18.${micros(index)}Z bench kernel - - - `),
  "OpenWrt logread": prefixed((index) => `Mon Mar  9 07:41:18 2026 kern.warn kernel: ${uptime(index)} `),
  "BusyBox syslogd": prefixed(() => "Mar  9 07:41:18 bench kern.warn kernel: "),
  "logcat, brief": prefixed(() => "W/        (    0): "),
  "a terminal program's stamps": prefixed((index) => `[2026-03-09 07:41:18.204] ${uptime(index)} `),
  "a CI log": prefixed((index) => `2026-03-09T07:41:18.2040091Z ${uptime(index)} `),
  "grep -rn": prefixed((index) => `logs/kern.log:${900 + index}:Mar  9 07:41:18 bench kernel: ${uptime(index)} `),
  "cat -n": prefixed((index) => `${String(900 + index).padStart(6)}\t${uptime(index)} `),
  "a harness's label": prefixed(() => "RIG: "),
  "a harness's label after the stamp": prefixed((index) => `${uptime(index)} guest7| `),
  "a container's name": prefixed(() => "kernel-vm-1  | "),
  "columns that vary": prefixed(
    (index) => `192.0.2.9: kern: ${index % 3 ? "warning" : "  alert"}: [2026-03-09T07:41:18.${micros(index)}Z]: `,
  ),
  "Markdown bold": eachLine((line) => `${uptime(0)} ${line.replace(/^(?=\w)[^*]*[^* ]$/, "**$&**")}`),
  "Markdown escapes": eachLine((line) => line.replaceAll("_", "\\_")),
  "HTML tags": eachLine((line) => `<span class="log">${line}</span>`),
  "a markup tag on the first line": (lines) => `<pre>${bare(lines)}`,
  "quoted mail": quoted,
  "twice quoted mail": then(then(dmesg, quoted), quoted),
  "quoted with bars": prefixed(() => "| "),
  "HTML entities": eachLine((line) => line.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")),
  "no-break spaces": eachLine((line) => line.replace(/^ +| {2,}/g, (spaces) => "\u00a0".repeat(spaces.length))),
  CRLF: (lines) => lines.join("\r\n"),
  "CR alone": (lines) => lines.join("\r"),
};

/** Forms that also move, repeat or join lines. */
export const RESHAPED_FORMS: Record<string, Form> = {
  "indented in a commit message": prefixed(() => "    "),
  "indentation lost": eachLine((line) => line.trimStart()),
  "double spaced": (lines) => lines.join("\n\n"),
  "wrapped at 72": wrapAtSpaces(72),
  "dmesg wrapped at 72": then(dmesg, wrapAtSpaces(72)),
  "journal wrapped at 72": then(journal, wrapAtSpaces(72)),
  "wrapped, then quoted": then(then(dmesg, wrapAtSpaces(72)), quoted),
  "quoted, then wrapped": then(then(dmesg, quoted), wrapAtSpaces(76)),
  "folded by a terminal": then(journal, foldAt(80)),
  "dmesg folded by a terminal": then(dmesg, foldAt(80)),
  "folded, then quoted": then(then(dmesg, foldAt(72)), quoted),
  "folded, among prose": (lines) =>
    `${"It happens now and then. ".repeat(6)}\n\n`.repeat(3) + then(journal, foldAt(80))(lines),
  "padded to the terminal's width": eachLine((line) => line.padEnd(140)),
  "quoted-printable, then quoted": then(then(dmesg, quotedPrintable), quoted),
  "banners among the lines": (lines) => {
    const rows = journal(lines).split("\n");
    const banner = ["", "Message from syslogd@bench at Mar  9 07:41:18 ...", ` kernel:${lines[1]}`, ""];
    return [...rows.slice(0, -3), ...banner, ...rows.slice(-3)].join("\n");
  },
  "quoted-printable": then(dmesg, quotedPrintable),
  "quoted-printable without stamps": quotedPrintable,
  "quoted and quoted-printable": then(then(journal, quoted), quotedPrintable),
  "doubled lines": then(
    dmesg,
    eachLine((line) => [line, line]),
  ),
  "doubled lines without stamps": eachLine((line) => [line, line]),
  "two consoles": eachLine((line, index) => [
    `${uptime(index)} ${line}`,
    `Mar  9 07:41:18 bench kernel: ${uptime(index)} ${line}`,
  ]),
  "syslogd banners": eachLine((line, index) => [
    "",
    "Message from syslogd@bench at Mar  9 07:41:18 ...",
    ` kernel:${uptime(index)} ${line}`,
  ]),
  "programs logging in between": then(
    journal,
    eachLine((line) => [line, "Mar 09 07:41:18 bench backup[812]: BUG: disk is full"]),
  ),
  "another task printing in between": eachLine((line, index) => [
    `${uptime(index)}[ T2741] ${line}`,
    `${uptime(index)}[   T88]  other_task_${index}+0x10/0x20`,
  ]),
  "newlines lost": (lines) => dmesg(lines).replaceAll("\n", " "),
  "newlines lost, journal": (lines) => journal(lines).replaceAll("\n", " "),
  "newlines lost, dmesg -T": (lines) => lines.map((line) => `[Tue Jun  3 14:07:52 2025] ${line}`).join(""),
  "newlines lost, no stamps": (lines) => lines.join(" "),
  "newlines lost, then wrapped": (lines) => wrapAtSpaces(72)([dmesg(lines).replaceAll("\n", " ")]),
  "newlines escaped": (lines) => JSON.stringify({ console: bare(lines) }),
  "newlines escaped by syslog": (lines) => `Mar  9 07:41:18 bench kernel: ${lines.join("#012")}`,
  "pstore, last part first": (lines) => {
    const rows = prefixed((index) => `<4>${uptime(index)} `)(lines).split("\n");
    const half = Math.floor(rows.length / 2);
    return ["Oops#1 Part1", ...rows.slice(half), "Oops#1 Part2", ...rows.slice(0, half)].join("\n");
  },
  "journalctl -r": (lines) => journal(lines.toReversed()),
};

/** `less -S` on a journal, at the given terminal width. */
export function cutByPager(width: number): Form {
  return then(
    journal,
    eachLine((line) => (line.length > width ? `${line.slice(0, width - 1)}>` : line)),
  );
}
