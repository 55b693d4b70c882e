import { storable } from "@/lib/text/decode";
import type { Crash } from "./crash";
import type { RawReport } from "./split-reports";
import type { ReportStacks } from "./stacks";

const LONGEST_TITLE = 120;
const SYSCALL_WRAPPER =
  /^(?:__(?:x64|ia32|x32|arm64|riscv|s390x?)_(?=(?:compat_)?sys_)|(?:__se_|__do_)?(?:compat_)?(?:sys_|SyS_|SYSC_)|ksys_|C_SYSC_)/;

/** A function as syzbot writes it in a title. */
export function titleName(name: string): string {
  if (/^_*synchronize_(?:s?rcu|sched|net)/.test(name)) return "synchronize_rcu";
  return name.replace(SYSCALL_WRAPPER, "");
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

function titlePattern({ kind, lines }: RawReport, { dump }: ReportStacks): string {
  if (!kind.variants) return kind.title;
  const headlines = lines.slice(0, 8).filter(({ body }) => kind.headline.test(body));
  const subject = [...headlines.map(({ body }) => body), dump?.pc.at(-1)?.function].join(" ");
  return kind.variants.find(([pattern]) => pattern.test(subject))?.[1] ?? kind.title;
}

export function buildTitle(
  report: RawReport,
  stacks: ReportStacks,
  name: string | null,
  access: Crash["access"],
): string {
  const parts: Record<string, () => string> = {
    "{function}": () => (name ? titleName(name) : "corrupted"),
    " {access}": () => (access?.kind === "read" ? " Read" : access?.kind === "write" ? " Write" : ""),
    "{message}": () => withoutValues(rustMessage(report)).slice(0, LONGEST_TITLE / 2),
  };
  const title = titlePattern(report, stacks).replace(
    /\$(\d)| \{access\}|\{\w+\}/g,
    (token, group?: string) => parts[token]?.() ?? withoutValues(report.match[Number(group)] ?? ""),
  );
  return storable(title.replace(/\s+/g, " ").slice(0, LONGEST_TITLE)).trim();
}
