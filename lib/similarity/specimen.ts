import type { Crash, Frame, StackKind } from "@/lib/crash/crash";
import { parseCrashes } from "@/lib/crash/parse";

/** What the ranker may know about a bug. Fixes and `#syz dup` replies are left out: they give the answer away. */
export type Specimen = {
  title: string;
  date: Date | null;
  /** Null when the bug has no report, or none that could be parsed. */
  crash: Crash | null;
  /** The log around the crash. The lines just before an oops often name the device or file system at fault. */
  context: string;
};

const CONTEXT_LINES_BEFORE = 30;
const CONTEXT_CHARACTERS = 32_000;

export function specimenOf(known: { title?: string | null; date?: Date | null; crash?: Crash; log: string }): Specimen {
  const crash = known.crash ?? parseCrashes(known.log)[0] ?? null;
  const start = startOfLine(known.log, (crash?.startLine ?? 1) - CONTEXT_LINES_BEFORE);
  return {
    title: known.title?.trim() || crash?.title || "",
    date: known.date ?? null,
    crash,
    context: known.log.slice(start, start + CONTEXT_CHARACTERS),
  };
}

function startOfLine(text: string, line: number): number {
  let offset = 0;
  for (let passed = 1; passed < line; passed++) offset = text.indexOf("\n", offset) + 1 || offset;
  return offset;
}

/** The frames that say something about the bug, innermost first, from every stack of the given kinds. */
export function signalFrames(crash: Crash | null, ...kinds: StackKind[]): Frame[] {
  return (crash?.stacks ?? [])
    .filter((stack) => kinds.includes(stack.kind))
    .flatMap((stack) => stack.frames.filter((frame) => !frame.noise));
}
