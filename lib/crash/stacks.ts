import type { Frame, Stack } from "./crash";
import { namePatterns } from "./name-patterns";
import { builtInNoise, callsNobody, isLayerOf, type NoiseTest, withoutUnderscores } from "./noise";
import type { RawReport } from "./split-reports";
import { completeFrames, readTraces, symbolChain, type Trace } from "./traces";

export type ReportStacks = {
  report: RawReport;
  noise: NoiseTest;
  /** The crash stack first, if there is one. */
  stacks: Stack[];
  /** The crash stack without the timer tick that noticed a stall. */
  ownFrames: Frame[];
  /** The dump that the crash stack was made from. */
  dump: Trace | undefined;
  /** The function in the headline, with its inline frames. */
  named: Frame[];
  /** The id of the task that the report is about, if its first lines say. */
  task: string | undefined;
};

const BEFORE_HEADLINE_SYMBOL =
  /^BUG: K[A-Z]+: .{1,40}? in |^WARNING: (?:CPU: \d+ PID: \d+ )?at \S+ |^WARNING: (?:\[.{1,400}\] )?\S+ at |corrupted in: |^CFI failure at /;
const CRASHING_TASK =
  /^WARNING: CPU: \d+ PID: (\d+)|(?:by task|locks? held by) .{1,40}\/(\d+):?$|^.{1,40}\/(\d+) is trying to/;
const HEADER_LINES = 30;
const TIMER_INTERRUPT = namePatterns(
  "*apic_timer_interrupt* irq_svc el1h_64_irq el1_irq decrementer_common* ext_int_handler",
);
/** The checks that notice a stuck CPU, which run from an interrupt on top of the stuck code. */
const STALL_DETECTOR = namePatterns(
  "watchdog_timer_fn watchdog_overflow_callback watchdog_hardlockup_check update_process_times",
);
const IDLE = namePatterns("*_idle *_idle_* *safe_halt cpuidle_*");
/** An IRQ lock report prints every use of every lock involved. */
const MOST_STACKS = 24;

/** Sanitizers and the slab allocator inline many small helpers, which are easier to know by their file. */
function isInlinedMachinery({ inline, file }: Frame): boolean {
  return inline && file !== undefined && /^mm\/(?:kasan\/|kmsan\/|kfence\/|sl[au]b\.)/.test(file);
}

function isTimerInterrupt(frame: Frame): boolean {
  return TIMER_INTERRUPT.test(withoutUnderscores(frame.function));
}

function isStallDetector(frame: Frame): boolean {
  return STALL_DETECTOR.test(frame.function);
}

function isInterruptEntry(frame: Frame | undefined): boolean {
  return builtInNoise(frame?.function ?? "") === "interrupt entry";
}

/** An RCU stall dumps several tasks and CPUs. The stuck one was interrupted by the timer tick, or by an NMI. */
function stalledDump(dumps: Trace[]): Trace | undefined {
  return (
    dumps.find((dump) => dump.frames.some(isTimerInterrupt)) ??
    dumps.find((dump) => dump.frames.some(isStallDetector)) ??
    dumps.find(
      (dump) => dump.byNmi && dump.frames.length > 0 && !dump.frames.some((frame) => IDLE.test(frame.function)),
    )
  );
}

/** Without caller ids, another task's dump may come between the headline and the crash's own. */
function crashDump(dumps: Trace[], named: Frame[], task: string | undefined): Trace | undefined {
  const name = named.at(-1)?.function;
  const [first, second] = dumps.filter((dump) => dump.frames.length > 0);
  const isOwn = (dump: Trace): boolean =>
    task ? dump.tasks.includes(task) : [...dump.pc, ...dump.frames].some((frame) => frame.function === name);
  if (first && second && !isOwn(first) && isOwn(second)) return second;
  return first ?? dumps.find((dump) => dump.pc.length + dump.link.length + dump.bareAddresses > 0) ?? dumps[0];
}

function crashingTask({ lines }: RawReport): string | undefined {
  for (const { body, code } of lines.slice(0, HEADER_LINES)) {
    if (code || body.startsWith("CPU: ")) break;
    const task = CRASHING_TASK.exec(body);
    if (task) return task[1] ?? task[2] ?? task[3];
  }
  return undefined;
}

/** The tick that noticed a stall runs on top of the stuck code. Returns how many frames it has. */
function markTick(frames: Frame[]): number {
  const detector = frames.findIndex(isStallDetector);
  let end = frames.findIndex(isTimerInterrupt);
  if (end < 0 && detector >= 0) end = frames.findIndex((frame, at) => at > detector && isInterruptEntry(frame));
  while (end >= 0 && isInterruptEntry(frames[end + 1])) end++;
  for (const frame of frames.slice(0, end + 1)) frame.noise = true;
  return end + 1;
}

/** The most frames that a helper is taken to have of its own, above its name in the table. */
const MOST_INNER_FRAMES = 3;

function markNoise(frames: Frame[], noise: NoiseTest): void {
  for (const frame of frames) frame.noise ||= noise(frame.function) !== null || isInlinedMachinery(frame);
  // Whatever runs inside a helper that never calls out is a part of it, whatever this kernel calls it.
  let inner = 0;
  let callee = "";
  for (const frame of frames) {
    if (frame.inline) continue;
    frame.noise ||= inner === 0 && isLayerOf(frame.function, callee);
    callee = frame.function;
    if (!frame.noise) inner++;
    else if (inner > 0 && callsNobody(frame.function))
      for (const part of frames.slice(0, frames.indexOf(frame))) part.noise = true;
    if (inner > MOST_INNER_FRAMES || (inner > 0 && frame.noise)) return;
  }
}

export function readStacks(report: RawReport, noise: NoiseTest): ReportStacks {
  const traces = readTraces(report.lines);
  const named = symbolChain(report.lines, 0, BEFORE_HEADLINE_SYMBOL);
  const task = crashingTask(report);
  const isRcuStall = report.match.input.includes("INFO: rcu_");
  // In a race the first access is the crash, and the second is its other side.
  const firstAccess = traces.find((trace) => trace.kind === "race");
  const dumps = traces.filter((trace) => trace.kind === "crash");
  const dump = firstAccess ?? (isRcuStall ? stalledDump(dumps) : crashDump(dumps, named, task));
  const frames = dump ? completeFrames(dump, named) : [];
  const hasTick = isRcuStall || (/lockup/i.test(report.match.input) && frames.some(isStallDetector));
  const tickFrames = hasTick && report.kind.blame === "stall" ? markTick(frames) : 0;
  const others = traces
    .filter((trace) => trace !== dump && (trace.kind !== "crash" || isRcuStall))
    .map(
      (trace): Stack =>
        trace.kind === "crash"
          ? { kind: "related", label: "Another task or CPU", frames: completeFrames(trace, []) }
          : { kind: trace.kind, label: trace.label, frames: trace.frames },
    );
  const stacks = [{ kind: "crash" as const, label: dump?.label ?? "", frames }, ...others]
    .filter((stack) => stack.frames.length > 0)
    .slice(0, MOST_STACKS);
  for (const stack of stacks) markNoise(stack.frames, noise);
  return { report, noise, stacks, dump, named, task, ownFrames: frames.slice(tickFrames) };
}
