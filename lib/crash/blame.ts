import type { Frame, Stack } from "./crash";
import type { BlameRule } from "./kind";
import { namePatterns } from "./name-patterns";
import { type NoiseTest, syzbotBlames } from "./noise";
import { DISPATCHERS } from "./noise-table";
import type { ReportStacks } from "./stacks";
import { symbolChain } from "./traces";

export type Blame = {
  /** The blamed frame and its callers, inline ones too. Empty when nothing can be blamed. */
  frames: Frame[];
  /** The function that the title names. */
  titleFunction: string | null;
  /** The helper above it that syzbot does not know to skip, and so names instead. */
  helper?: string;
  reason: string;
};

const DISPATCHER = namePatterns(DISPATCHERS);
/** 32-bit wrappers, which would give one bug two titles. */
const COMPAT_IOCTL = namePatterns("*compat*_ioctl");
const MOST_SKIPPED_NAMED = 4;

function canBeBlamed(frame: Frame): boolean {
  return !frame.inline && !frame.noise;
}

function crashFrames({ stacks }: ReportStacks): Frame[] {
  return stacks[0]?.kind === "crash" ? stacks[0].frames : [];
}

/** Names the frames nearest above the blamed one, since those are the ones that a reader would have blamed. */
function describeSkipped(above: Frame[], noise: NoiseTest): string {
  const names = [...new Set(above.filter((frame) => !frame.inline).map((frame) => frame.function))];
  if (names.length === 0) return "";
  const shown = names
    .slice(-MOST_SKIPPED_NAMED)
    .map((name) => `${name} (${noise(name) ?? "reporting code, or part of a helper"})`);
  const more = names.length - shown.length;
  return ` Skipped: ${shown.reverse().join(", ")}${more > 0 ? ` and ${more} more` : ""}.`;
}

/** A helper that a dispatcher called has no caller to take the blame. */
function blamedIndex(frames: Frame[]): number {
  const index = frames.findIndex(canBeBlamed);
  if (index >= 0 && !DISPATCHER.test(frames[index]?.function ?? "")) return index;
  const helper = frames.findIndex(
    (frame, at) => (index < 0 || at < index) && !frame.inline && syzbotBlames(frame.function),
  );
  return helper < 0 ? index : helper;
}

function firstOwnFrame(frames: Frame[], stackName: string, { noise }: ReportStacks): Blame | null {
  const index = blamedIndex(frames);
  const name = frames[index]?.function;
  if (!name) return null;
  const above = frames.slice(0, index);
  const skipped = describeSkipped(above, noise);
  const which = skipped ? `the first function in ${stackName} that is not noise` : `at the top of ${stackName}`;
  const inlined = above.at(-1)?.inline && !above.at(-1)?.noise ? ` ${above.at(-1)?.function} is inlined into it.` : "";
  const helper = above.find((frame) => !frame.inline && syzbotBlames(frame.function))?.function;
  return {
    frames: frames.slice(index),
    titleFunction: name,
    helper,
    reason: `${name} is ${which}.${inlined}${skipped}`,
  };
}

/** Blames a function that the report names outside any stack, and finds its callers in the first stack that has it. */
function namedFrame(frame: Frame, reason: string, stacks: Stack[]): Blame {
  for (const { frames } of stacks) {
    const index = frames.findIndex((other) => !other.inline && other.function === frame.function);
    if (index >= 0) return { frames: frames.slice(index), titleFunction: frame.function, reason };
  }
  return { frames: [frame], titleFunction: frame.function, reason };
}

function blameTrace(evidence: ReportStacks): Blame | null {
  return firstOwnFrame(crashFrames(evidence), "the call trace", evidence);
}

function blameFirstStack(evidence: ReportStacks): Blame | null {
  const stack = evidence.stacks.find(({ kind }) => kind !== "crash");
  const blame = stack && firstOwnFrame(stack.frames, `the "${stack.label}" stack`, evidence);
  // lockdep gives the place of an unlock without its callers, which the crash stack has.
  if (blame?.frames[0] && blame.frames.length === 1) return namedFrame(blame.frames[0], blame.reason, evidence.stacks);
  return blame ?? blameTrace(evidence);
}

/** A loop is caught at another spot each time, so the title names the entry point, which stays the same. */
function blameStall(evidence: ReportStacks): Blame | null {
  const blame = blameTrace(evidence);
  if (!blame) return null;
  const own = blame.frames.filter((frame) => !frame.inline);
  // The CPU only waits for another one here, so its callers are innocent.
  const waiting = own.find((frame) => frame.function.startsWith("smp_call_function"));
  const end = own.findIndex((frame) => DISPATCHER.test(frame.function));
  const called = own.slice(0, Math.max(end, 0)).filter(canBeBlamed);
  const entry = waiting
    ? "smp_call_function"
    : (called.findLast((frame) => !COMPAT_IOCTL.test(frame.function)) ?? called[0])?.function;
  if (!entry || entry === blame.titleFunction) return blame;
  const why = "which stays the same wherever the CPU is caught";
  return {
    ...blame,
    titleFunction: entry,
    helper: undefined,
    reason: `${blame.reason} The title names the entry point, ${entry}, ${why}.`,
  };
}

const LOCK_SITE = /(?:^|[ ,])at:(?: \[<\w+>\])? /;

/** lockdep says where each lock was taken or released. */
function blameLockSite(evidence: ReportStacks): Blame | null {
  const { report, stacks, noise } = evidence;
  const firstTrace = report.lines.findIndex(
    ({ body, code }) => code || /^(?:-> |stack backtrace|other info)/.test(body),
  );
  for (const [index, { body }] of report.lines.slice(0, firstTrace < 0 ? undefined : firstTrace).entries()) {
    const site = body.includes("at: ") && symbolChain(report.lines, index, LOCK_SITE).at(-1);
    // A helper that takes a lock of its own is a party to the deadlock.
    if (!site || site.inline || (noise(site.function) && !syzbotBlames(site.function))) continue;
    return namedFrame(site, `lockdep names ${site.function} as the place where the lock is taken or released.`, stacks);
  }
  return blameFirstStack(evidence);
}

function blameHeadline(evidence: ReportStacks): Blame | null {
  const { report, stacks, named } = evidence;
  const work = report.lines.slice(0, 4).flatMap(({ body }) => /^last function: (\w+)/.exec(body)?.[1] ?? []);
  const name = work[0] ?? /race in ([\w<>:]+)/.exec(report.match.input)?.[1];
  const frame = named.at(-1) ?? (name ? { function: name, inline: false, noise: false } : null);
  if (!frame || frame.inline) return blameTrace(evidence);
  return namedFrame(frame, `The report itself names ${frame.function}.`, stacks);
}

const HANDLER = /^(?:\[<\w+>\] )?\(?([A-Za-z_]\w*)(?:\+0x\S+)?(?: \[([\w-]+)\])?/;

/** An unclaimed interrupt's stack is whatever it happened to interrupt. The handlers that refused it are listed below. */
function blameHandler({ report }: ReportStacks): Blame | null {
  const list = report.lines.findIndex(({ body }) => body === "handlers:");
  const line = list < 0 ? "" : (report.lines[list + 1]?.body ?? "");
  const [, name, module] = HANDLER.exec(line.replace(/^.* threaded /, "")) ?? [];
  if (!name) return { frames: [], titleFunction: null, reason: "The report lists no handler of the interrupt." };
  const frame = { function: name, inline: false, noise: false, ...(module && { module }) };
  return {
    frames: [frame],
    titleFunction: name,
    reason: `${name} is the interrupt's first handler, and did not claim it.`,
  };
}

const RULES: Record<BlameRule, (evidence: ReportStacks) => Blame | null> = {
  trace: blameTrace,
  stall: blameStall,
  "lock-site": blameLockSite,
  "first-stack": blameFirstStack,
  headline: blameHeadline,
  handler: blameHandler,
  none: () => ({ frames: [], titleFunction: null, reason: "This kind of report names no function." }),
};

/** Also marks the blamed frame in its stack. */
export function findBlame(evidence: ReportStacks): Blame {
  const blame = RULES[evidence.report.kind.blame ?? "trace"](evidence);
  if (blame?.frames[0]) Object.assign(blame.frames[0], { blamed: true, noise: false });
  const reason = evidence.stacks.length > 0 ? "Every frame that could be blamed is noise." : "No frame could be read.";
  return blame ?? { frames: [], titleFunction: null, reason };
}
