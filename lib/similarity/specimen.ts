import { readKernelLines } from "@/lib/console/kernel-lines";
import type { Crash, Frame, StackKind } from "@/lib/crash/crash";
import { parseCrashes } from "@/lib/crash/parse";
import { cleanTitle } from "@/lib/identity/title";

/** What the ranker may know about a bug. Fixes and `#syz dup` replies are left out: they give the answer away. */
export type Specimen = {
  title: string;
  date: Date | null;
  /** Null when the bug has no report, or none that could be parsed. */
  crash: Crash | null;
  /** The log around the crash. The lines just before an oops often name the device or file system at fault. */
  context: string;
};

/** A crash without its text, as the database holds it. */
export type CrashFacts = Omit<Crash, "text">;

/** Enough of a bug to say in words how it is like another. */
export type Sighting = Pick<Specimen, "title" | "date"> & { crash: CrashFacts | null };

/** Leave `crash` out to have the log parsed. */
type Known = { title?: string | null; date?: Date | null; crash?: Crash | null; log: string };

const CONTEXT_LINES_BEFORE = 30;
const CONTEXT_CHARACTERS = 32_000;

export function specimenOf({ title, date, log, crash = parseCrashes(log)[0] ?? null }: Known): Specimen {
  return {
    title: cleanTitle(title ?? "") || crash?.title || "",
    date: date ?? null,
    crash,
    context: contextOf(log, crash),
  };
}

/** Without time stamps, mail quotes and the like, so that a crash is the same however it was pasted. */
function contextOf(log: string, crash: Crash | null): string {
  const firstLine = (crash?.startLine ?? 1) - CONTEXT_LINES_BEFORE;
  let context = "";
  readKernelLines(log, ({ text, number }) => {
    if (number >= firstLine && context.length < CONTEXT_CHARACTERS) context += `${text}\n`;
  });
  return context;
}

/** The frames that say something about the bug, innermost first, from every stack of the given kinds. */
export function signalFrames(crash: CrashFacts | null, ...kinds: StackKind[]): Frame[] {
  return (crash?.stacks ?? [])
    .filter((stack) => kinds.includes(stack.kind))
    .flatMap((stack) => stack.frames.filter((frame) => !frame.noise));
}
