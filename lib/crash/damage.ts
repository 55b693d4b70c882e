import type { Blame } from "./blame";
import { FRAGMENTS } from "./kinds";
import { namePatterns } from "./name-patterns";
import type { ReportStacks } from "./stacks";

/** A fatal problem makes the title doubtful. The others only say what is missing. */
type Check = { fatal: boolean; problem: string; applies: (evidence: ReportStacks, blame: Blame) => boolean };

const STACK_BOTTOM = namePatterns(
  "ret_f* entry_* *do_syscall* system_call* el0* *_startup_* kthread start_kernel *_exception",
);
const PANIC_AFTER_LOST_CRASH =
  /^Kernel panic - not syncing: (?:.{0,20}panic_on_|Fatal exception|hung_task|softlockup|kmsan\.panic)/;

function needsTrace({ report }: ReportStacks): boolean {
  // The kernel prints no trace after it lists the locks that a task took back to user space.
  return report.kind.trace !== "optional" && !report.match.input.includes("returning to user space");
}

function hasBareAddresses({ dump }: ReportStacks): boolean {
  return dump !== undefined && dump.bareAddresses > 1 && dump.frames.length === 0;
}

function hasOnlyGuesses({ dump }: ReportStacks): boolean {
  return dump !== undefined && dump.guesses > 2 && dump.bareAddresses <= 1 && dump.frames.length === 0;
}

function lacksTrace(evidence: ReportStacks): boolean {
  return needsTrace(evidence) && evidence.report.traceLines === 0 && !hasOnlyGuesses(evidence);
}

/** Two CPUs printed their dumps at once, and the log has no caller ids to part them. */
function isMixed({ report, dump, task }: ReportStacks): boolean {
  if (!dump || report.match.input.includes("INFO: ")) return false;
  if (dump.tasks.length > 1) return true;
  if (task === undefined || dump.tasks[0] === task) return false;
  // A trace that comes before the task's own header is the rest of somebody else's.
  return (
    dump.tasks.length === 1 ||
    report.lines.some(({ body }) => body.startsWith("CPU: ") && body.includes(` PID: ${task} `))
  );
}

/** Another crash began while this one's trace was being printed. */
function isCutShort({ report, dump }: ReportStacks): boolean {
  const last = report.lines.findLast(({ code }) => code?.role === "trace")?.code?.frame;
  if (!report.interrupted || !last || last !== dump?.frames.at(-1) || report.lines.at(-1)?.body.startsWith("</"))
    return false;
  return !dump.frames.some((frame) => STACK_BOTTOM.test(frame.function));
}

/** A line above the blamed frame was cut inside a function's name, so the wrong frame may be blamed. */
function lostTopFrame({ report }: ReportStacks, blame: Blame): boolean {
  const blamedAt = report.lines.findIndex(({ code }) => code?.frame?.function === blame.frames[0]?.function);
  const above = report.lines.slice(0, Math.max(blamedAt, 0));
  return above.some(
    ({ cut, code, body }) => cut && !code && /^(?:RIP: \w+:|e?pc : |\[<\w+>\] )?[A-Za-z_]\w*$/.test(body),
  );
}

const CHECKS: Check[] = [
  {
    fatal: true,
    problem:
      "The frames are bare addresses. Build with CONFIG_KALLSYMS, or run the log through scripts/decode_stacktrace.sh.",
    applies: hasBareAddresses,
  },
  {
    fatal: true,
    problem: "Another crash cuts in before this one's call trace.",
    applies: (evidence) => lacksTrace(evidence) && evidence.report.interrupted,
  },
  {
    fatal: true,
    problem: "The report has no call trace. The log may have been cut, or filtered by log level.",
    applies: (evidence) => lacksTrace(evidence) && !evidence.report.interrupted && !hasBareAddresses(evidence),
  },
  {
    fatal: true,
    problem: "No stack shows the code at fault: the trace stops early, or is another task's.",
    applies: (evidence, blame) =>
      blame.titleFunction === null &&
      !lacksTrace(evidence) &&
      !hasOnlyGuesses(evidence) &&
      evidence.report.kind.title.includes("{function}") &&
      !hasBareAddresses(evidence),
  },
  {
    fatal: true,
    problem: "Two tasks printed at once, and their lines cannot be told apart.",
    applies: isMixed,
  },
  { fatal: true, problem: "Another crash cuts into this one's call trace.", applies: isCutShort },
  {
    fatal: true,
    problem: "The report's first lines, which say what went wrong, are not in the log.",
    applies: ({ report }) => FRAGMENTS.includes(report.kind),
  },
  {
    fatal: true,
    problem: "The console dropped lines of this report.",
    applies: ({ report }) =>
      report.lines.some(
        ({ body, code }) => !code && body.at(-1) === "*" && body.endsWith("printk messages dropped **"),
      ),
  },
  {
    fatal: true,
    problem: "This panic follows from a crash that is not in the log.",
    applies: ({ report }) => PANIC_AFTER_LOST_CRASH.test(report.match.input),
  },
  {
    fatal: true,
    problem: "The line that says whether this was a read or a write is missing.",
    applies: ({ report }) =>
      report.kind.title.includes("{access}") &&
      !report.lines.some(({ body }) => /^(?:Read|Write) (?:of|at) /.test(body)),
  },
  {
    fatal: false,
    problem: "The unwinder marked every caller as a guess (?), so only the faulting function is known.",
    applies: (evidence, blame) => hasOnlyGuesses(evidence) && blame.titleFunction !== null,
  },
  {
    fatal: true,
    problem:
      "Every frame is marked ?, as a guess, so none can be blamed. Build with frame pointers or the ORC unwinder.",
    applies: (evidence, blame) =>
      hasOnlyGuesses(evidence) && blame.titleFunction === null && evidence.report.kind.title.includes("{function}"),
  },
  {
    fatal: true,
    problem: "The headline, which the title is made from, is cut off.",
    applies: ({ report }) => report.lines[0]?.cut === true && /\$\d$/.test(report.kind.title),
  },
  { fatal: true, problem: "The name of a function at the top of the trace is cut off.", applies: lostTopFrame },
  {
    fatal: false,
    problem: "A pager cut long lines short. Use --no-pager to get them whole.",
    applies: ({ report }) => report.lines.some((line) => line.cut),
  },
];

export function findDamage(evidence: ReportStacks, blame: Blame): { corrupted: boolean; problems: string[] } {
  const found = CHECKS.filter((check) => check.applies(evidence, blame));
  return { corrupted: found.some((check) => check.fatal), problems: found.map((check) => check.problem) };
}
