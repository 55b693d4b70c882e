import { readKernelLines } from "@/lib/console/kernel-lines";
import type { Crash, Frame, StackKind } from "@/lib/crash/crash";
import { parseCrashes } from "@/lib/crash/parse";
import { cleanTitle } from "@/lib/identity/title";
import { type FileDiff, parseDiff } from "@/lib/series/diff";

/** What the kernel printed, a bug described in words, or a patch. */
export const KINDS = ["crash", "words", "patch"] as const;
export type Kind = (typeof KINDS)[number];

/** What the ranker may know. A bug's fixes and `#syz dup` replies are left out: they give the answer away. */
export type Specimen = {
  kind: Kind;
  title: string;
  date: Date | null;
  /** Null when the bug has no report, or none that could be parsed. */
  crash: Crash | null;
  /** What was written, or the log around a crash: the lines before an oops often name the device at fault. */
  context: string;
  /** A patch's diff. */
  files: FileDiff[];
};

/** A crash without its text, as the database holds it. */
export type CrashFacts = Omit<Crash, "text">;

/** Enough of a bug to say in words how it is like another. */
export type Sighting = Pick<Specimen, "title" | "date"> & { crash: CrashFacts | null };

/** Leave `crash` out to have the log parsed. */
type Known = { title?: string | null; date?: Date | null; crash?: Crash | null; log: string };

const CONTEXT_LINES_BEFORE = 30;
const CONTEXT_CHARACTERS = 32_000;
/** A profile is full long before this. */
export const DIFF_CHARACTERS = 64_000;

/** Who wrote, found or forwarded something says nothing about the bug. */
const CREDIT_LINE = /^[ \t]*(?:(?:[a-z]+-){1,4}by|cc|to|from|link|closes|message-id|change-id|base-commit):.*$/gim;
const PROVENANCE = /https?:\/\/\S+|(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]+|(?<![\w-])syz(?:bot|kaller)\w*/gi;

export function specimenOf({ title, date, log, crash = parseCrashes(log)[0] ?? null }: Known): Specimen {
  return {
    kind: "crash",
    title: cleanTitle(title ?? "") || crash?.title || "",
    date: date ?? null,
    crash,
    context: contextOf(log, crash),
    files: [],
  };
}

export type Writing = { title?: string | null; date?: Date | null; text: string; diff?: string | null };

export function writtenSpecimen(kind: "words" | "patch", { title, date, text, diff }: Writing): Specimen {
  const read = text.slice(0, CONTEXT_CHARACTERS).replaceAll("\r", "");
  return {
    kind,
    title: cleanTitle(title ?? "")
      .slice(0, 300)
      .replace(/^(?:\s*(?:re:|\[[^\]]*\]))+/i, "")
      .replace(PROVENANCE, "")
      .trim(),
    date: date ?? null,
    crash: parseCrashes(read)[0] ?? null,
    context: read.replace(CREDIT_LINE, "").replace(PROVENANCE, ""),
    files: parseDiff(diff?.slice(0, DIFF_CHARACTERS) ?? ""),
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
