import { storable } from "@/lib/text/decode";
import type { Crash } from "./crash";
import type { KindNoise } from "./noise";
import type { RawReport } from "./split-reports";
import { syscallTitleNames } from "./syscall-name";

const LONGEST_TITLE = 120;

/** A function as syzbot writes it in a title, and then any other way in which it does. */
export function titleNames(name: string): string[] {
  if (/^_*synchronize_(?:s?rcu|sched|net)(?:_expedited|_normal|_tasks\w*)?$/.test(name)) return ["synchronize_rcu"];
  const names = syscallTitleNames(name);
  return names.length > 0 ? names : [name];
}

/** Replaces what differs between two sightings of one bug. */
function withoutValues(text: string): string {
  return text
    .replace(/\+0x[\da-f]+\/0x[\da-f]+/g, "")
    .replace(/\b(?:0x)?(?=[a-f]*\d)[\da-f]{8,16}\b|\b0x[\da-f]+\b/g, "ADDR")
    .replace(/(\.(?:[chS]|rs)):\d+(?::\d+)?/g, "$1:LINE")
    .replace(/(?<![A-Za-z_\d])\d+(?![A-Za-z_\d])|\d{5,}/g, "NUM");
}

/** Rust prints the message after the place, on the same line in old kernels and on the next in newer ones. */
function rustMessage({ lines }: RawReport): string {
  const sameLine = /:\d+:\d+: (.+)/.exec(lines[0]?.body ?? "")?.[1];
  const next = lines[1]?.body ?? "";
  return sameLine ?? (next === "" || /cut here|^[Kk]ernel BUG/.test(next) ? "Rust panic" : next);
}

/** The kind's own title, or that of the variant which the headline or the program counter selects. */
export function titleRule({ kind, lines }: RawReport): { title: string; noise?: KindNoise } {
  if (!kind.variants) return kind;
  const headlines = lines.slice(0, 8).filter(({ body }) => kind.headline.test(body));
  const pc = lines.find(({ code }) => code?.role === "pc" && code.frame?.inline === false)?.code?.frame;
  const subject = [...headlines.map(({ body }) => body), pc?.function].join(" ");
  const [, title, noise] = kind.variants.find(([pattern]) => pattern.test(subject)) ?? [];
  return title ? { title, noise } : kind;
}

export function buildTitle(report: RawReport, pattern: string, name: string | null, access: Crash["access"]): string {
  // A long message gives way to the function's name.
  const room = pattern.endsWith("{ in function}") && name ? LONGEST_TITLE - name.length - 15 : undefined;
  const title = pattern.replace(/\$(\d)| \{access\}|\{[\w ]+\}/g, (token, group?: string) => {
    if (token === "{function}") return name ?? "corrupted";
    if (token === "{ in function}") return name ? ` in ${name}` : "";
    if (token === " {access}") return access?.kind === "read" ? " Read" : access?.kind === "write" ? " Write" : "";
    if (token === "{message}") return withoutValues(rustMessage(report)).slice(0, LONGEST_TITLE / 2);
    return withoutValues(report.match[Number(group)] ?? "").slice(0, room);
  });
  return storable(title.replace(/\s+/g, " ").slice(0, LONGEST_TITLE)).trim();
}
