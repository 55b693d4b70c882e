import type { Frame, Stack } from "./crash";
import { type FrameLine, readSymbol } from "./frame-line";
import { builtInNoise } from "./noise";
import { readSection } from "./sections";
import type { ReportLine } from "./split-reports";

/** A stack as printed. Those of kind "crash" are dumps of a CPU or task, and a report may hold several. */
export type Trace = Stack & {
  /** Where the registers say the CPU was, with its inline frames. */
  pc: Frame[];
  link: Frame[];
  /** x86 and PowerPC leave the program counter out of the trace; the others repeat it. */
  pcIsApart: boolean;
  /** Taken by NMI from a CPU that was suspected of stalling. */
  byNmi: boolean;
  /** The tasks that the dump's header names. More than one means that two dumps are mixed. */
  tasks: string[];
  hasTraceHeading: boolean;
  bareAddresses: number;
  guesses: number;
};

const DUMP_START =
  /^(?:CPU: ?\d+ |Call [Tt]race:|Backtrace:|stack backtrace:|NMI backtrace for|Task dump for|task:\S+ +state:)/;
const DUMP_END =
  /^(?:<\/TASK>|Last Breaking-Event-Address|Showing all locks|Memory state around|Code disassembly|other info that might)/;

const REPEATED_PC = /^(?:R?IP:? (?![\da-f]{4}:)|EIP: \[|NIP)| [RE]SP:? /;
const TASK = /^CPU: ?\d+ (?:UID: \d+ )?PID: (\d+)/;

function newTrace(kind: Trace["kind"], label: string): Trace {
  return {
    kind,
    label,
    frames: [],
    pc: [],
    link: [],
    pcIsApart: false,
    byNmi: false,
    tasks: [],
    hasTraceHeading: false,
    bareAddresses: 0,
    guesses: 0,
  };
}

/** Adds to a register's inline chain, or starts it again when the last chain is complete. */
function withRegisterFrame(chain: Frame[], frame: Frame): Frame[] {
  return chain.at(-1)?.inline ? [...chain, frame] : [frame];
}

function addCode(trace: Trace, { role, frame, callee }: FrameLine, body: string): void {
  if (role === "guess") {
    trace.guesses++;
  } else if (!frame && !callee) {
    if (role === "trace" || trace.frames.length === 0) trace.bareAddresses++;
  } else if (role === "trace") {
    // Each ARM line repeats the caller of the line before.
    if (callee && trace.frames.length === 0) trace.frames.push(callee);
    if (frame) trace.frames.push(frame);
  } else if (frame && (trace.frames.length === 0 || (body.startsWith("RIP") && !trace.hasTraceHeading))) {
    // On x86 the registers come first, so any frames before them were another task's.
    trace.frames = [];
    trace[role] = withRegisterFrame(trace[role], frame);
    if (role === "pc") trace.pcIsApart = /^(?:[REN]?IP)/.test(body);
  } else if (frame && role === "pc" && !REPEATED_PC.test(body)) {
    // Registers inside a trace show the code that an exception interrupted. Old kernels also repeat them at the end.
    trace.frames.push(frame);
  }
}

/** Every stack in a report, in the order printed. */
export function readTraces(lines: ReportLine[]): Trace[] {
  let current = newTrace("crash", "Call trace");
  const traces = [current];
  for (const { body, code, isHexDump } of lines) {
    if (code) addCode(current, code, body);
    if (code || isHexDump) continue;
    const section = readSection(body);
    const isUsed = current.kind !== "crash" || current.frames.length > 0;
    if (section) {
      current = newTrace(section.kind, section.label);
      traces.push(current);
    } else if (DUMP_END.test(body)) {
      // Frames that follow without a heading belong to nothing.
      current = newTrace("related", "");
    } else if (isUsed && DUMP_START.test(body)) {
      current = newTrace("crash", "Call trace");
      traces.push(current);
    }
    const task = TASK.exec(body)?.[1];
    if (task && !current.tasks.includes(task)) current.tasks.push(task);
    if (body.startsWith("Call Trace:")) current.hasTraceHeading = true;
    if (body.startsWith("NMI backtrace for") && !body.includes("skipped")) current.byNmi = true;
  }
  return traces;
}

/** The symbols that follow `marker` on consecutive lines, up to the first that is not inline. */
export function symbolChain(lines: ReportLine[], from: number, marker: RegExp): Frame[] {
  const chain: Frame[] = [];
  for (let index = from; index < lines.length && chain.at(-1)?.inline !== false; index++) {
    const body = lines[index]?.body ?? "";
    const match = marker.exec(body);
    const frame = match && readSymbol(body.slice(match.index + match[0].length));
    if (!frame) break;
    chain.push(frame);
  }
  return chain;
}

function ownFunction(chain: Frame[]): string | undefined {
  return chain.findLast((frame) => !frame.inline)?.function;
}

/**
 * A dump's frames with the program counter in its place. `named` is the function that the headline names.
 * Whatever the kernel ran on top of that function, to report the crash, is marked as noise.
 */
export function completeFrames({ frames, pc, link, pcIsApart }: Trace, named: Frame[]): Frame[] {
  const top = pc.length > 0 ? pc : named;
  const index = frames.findIndex((frame) => !frame.inline && frame.function === ownFunction(top));
  const above = frames.slice(0, Math.max(index, 0));
  const startsInReporter =
    builtInNoise(ownFunction(frames.slice(0, 1)) ?? frames[0]?.function ?? "") === "reporting code";
  if (index >= 0 && (startsInReporter || (!pcIsApart && above.every((frame) => frame.inline)))) {
    const reporter = above.slice(0, above.findLastIndex((frame) => !frame.inline) + 1);
    for (const frame of reporter) frame.noise = true;
    // ARM's first line names the function without its place.
    return index === 0 && pc.length > 0 ? [...pc, ...frames.slice(1)] : frames;
  }
  if (pc.length === 0 && frames.length > 0 && (startsInReporter || link.length === 0)) return frames;
  const caller = ownFunction(link);
  const known = [ownFunction(top), frames.find((frame) => !frame.inline)?.function];
  // A function that has not yet saved its return address is missing its caller in the trace.
  const linkIsMissing = (pcIsApart || pc.length === 0 || frames.length === 0) && !known.includes(caller);
  return [...top, ...(linkIsMissing ? link : []), ...frames];
}
