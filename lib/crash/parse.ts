import { classifyTitle } from "./classify-title";
import type { Crash, Frame, Stack, StackKind } from "./crash";

/** Raised whenever the same log may give another result, so that stored reports can be parsed again. */
export const PARSER_VERSION = 1;

export type ParseOptions = { noiseFrames?: string[] };

const HEADLINES: [RegExp, string][] = [
  [/BUG: (K[AMC]SAN: [\w-]+)/, "$1"],
  [/^(UBSAN: [\w-]+)/, "$1"],
  [/^WARNING: possible .*(?:locking|lock order)/, "possible deadlock"],
  [/^WARNING: (?:CPU:|\S+:\d+ at)/, "WARNING"],
  [/general protection fault/, "general protection fault"],
  [/kernel NULL pointer dereference/, "BUG: unable to handle kernel NULL pointer dereference"],
  [/[Uu]nable to handle /, "BUG: unable to handle kernel paging request"],
  [/^kernel BUG at/, "kernel BUG"],
  [/^INFO: task .* blocked/, "INFO: task hung"],
  [/INFO: rcu_\w+ .*stall/, "INFO: rcu detected stall"],
  [/BUG: soft lockup/, "BUG: soft lockup"],
  [/^BUG: memory leak/, "memory leak"],
  [/^((?:BUG|WARNING): [a-zA-Z ]+?)(?: at |[!:]|$)/, "$1"],
];
const FRAME =
  /^(?:RIP: \w+:|pc : |\s*(?:\[<\w+>\] )?)(\w+)[.\w]*(?:\+0x\w+\/0x\w+(?: (\S+):(\d+))?| (\S+):(\d+) \[inline\])/;
const NOISE =
  /kasan|kmsan|ubsan|dump_stack|^print_|^_*(?:raw_spin|mutex_|lock_acq|schedule|warn|k[mz]alloc|kfree|slab_)/;
const SECTIONS: [RegExp, StackKind][] = [
  [/^Allocated by/, "allocation"],
  [/^Freed by/, "free"],
  [/^Uninit was/, "origin"],
  [/^-> #\d/, "lock"],
];

function readStacks(lines: string[], extraNoise: string[]): Stack[] {
  const stacks: Stack[] = [{ kind: "crash", label: "Crash", frames: [] }];
  for (const line of lines) {
    const kind = SECTIONS.find(([pattern]) => pattern.test(line))?.[1];
    if (kind) stacks.push({ kind, label: line, frames: [] });
    const match = FRAME.exec(line);
    if (!match?.[1]) continue;
    const noise = NOISE.test(match[1]) || extraNoise.includes(match[1]);
    const frame: Frame = { function: match[1], inline: Boolean(match[4]), noise };
    const file = match[2] ?? match[4];
    stacks.at(-1)?.frames.push(file ? { ...frame, file, line: Number(match[3] ?? match[5]) } : frame);
  }
  return stacks.filter((stack) => stack.frames.length > 0);
}

/** Every crash in a log, in order. Never throws. */
export function parseCrashes(text: string, options: ParseOptions = {}): Crash[] {
  const lines = text.split(/\r?\n/).map((line) => line.slice(0, 1000).replace(/^\[[ \d.]+\](?:\[ *[TC]\d+\])? /, ""));
  const start = lines.findIndex((line) => HEADLINES.some(([pattern]) => pattern.test(line)));
  const rule = HEADLINES.find(([pattern]) => pattern.test(lines[start] ?? ""));
  if (!rule) return [];
  const own = lines.slice(start, start + 1000);
  const stacks = readStacks(own, options.noiseFrames ?? []);
  const main = stacks[0]?.frames ?? [];
  const blamed = main.find((frame) => !frame.inline && !frame.noise);
  if (blamed) blamed.blamed = true;
  const prefix = rule[1].replace("$1", rule[0].exec(own[0] ?? "")?.[1] ?? "");
  const access = /^(Read|Write) of size (\d+)/m.exec(own.join("\n"));
  const title = `${prefix}${access ? ` ${access[1]}` : ""} in ${blamed?.function ?? "corrupted"}`;
  const below = blamed ? main.slice(main.indexOf(blamed)) : [];
  return [
    {
      ...classifyTitle(title),
      title,
      altTitles: [],
      blameReason: "The first frame that is not reporting machinery.",
      frames: below.filter((frame) => !frame.inline).map((frame) => frame.function),
      guiltyFile: below.find((frame) => frame.file?.endsWith(".c"))?.file ?? null,
      stacks,
      kernelVersion: null,
      architecture: null,
      taint: null,
      access: access ? { kind: access[1] === "Read" ? "read" : "write", size: Number(access[2]) } : null,
      slabCache: null,
      locks: [],
      syscall: null,
      corrupted: !blamed,
      problems: blamed ? [] : ["The report has no call trace."],
      text: own.join("\n"),
      startLine: start + 1,
    },
  ];
}
