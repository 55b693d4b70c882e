import { groupBy } from "@/lib/collections";
import { countOf } from "@/lib/text/count";

export type RunCount = { crashes: number; runs: number };

/** What a machine saw. Null is unknown or not reached, never "no". */
export type TestRun = {
  applies: boolean | null;
  builds: boolean | null;
  patched: RunCount | null;
  /** The same reproducer on the same kernel without the patch. */
  control: RunCount | null;
  /** The crash that the patched kernel gave, when it is not the one under test. */
  otherCrash?: string | null;
  /** Why the test says nothing about the patch, such as a kernel that did not boot. */
  problem?: string | null;
};

export const TEST_RESULT_LABELS = {
  stopped: "Crash stopped",
  uncontrolled: "Passed, no control",
  inconclusive: "Inconclusive",
  still_crashes: "Still crashes",
  other_crash: "Another crash",
  does_not_build: "Does not build",
  does_not_apply: "Does not apply",
  could_not_test: "Could not test",
  not_run: "Not run",
} as const;

export type TestResult = keyof typeof TEST_RESULT_LABELS;
export type TestReading = { result: TestResult; reason: string };

/** Clean runs count only if the control's crash rate would produce them by luck less often than this. */
const LUCK_LIMIT = 0.05;

export function describeCount({ crashes, runs }: RunCount): string {
  return `${crashes} of ${countOf(runs, "run")}`;
}

/** How many clean runs it takes to rule out luck, given how often the control crashes. */
export function cleanRunsNeeded(control: RunCount): number {
  if (control.crashes >= control.runs) return 1;
  return Math.ceil(Math.log(LUCK_LIMIT) / Math.log(1 - control.crashes / control.runs));
}

function readCleanRuns(patched: RunCount, control: RunCount | null): TestReading {
  const clean = `Crashed in ${describeCount(patched)}`;
  if (!control?.runs) {
    return { result: "uncontrolled", reason: `${clean}, but the unpatched kernel was not run beside it.` };
  }
  const both = `${clean}; the unpatched control in ${describeCount(control)}.`;
  if (control.crashes === 0) {
    return { result: "inconclusive", reason: `${both} The reproducer does not show the bug there.` };
  }
  const needed = cleanRunsNeeded(control);
  if (patched.runs >= needed) return { result: "stopped", reason: both };
  return { result: "inconclusive", reason: `${both} At that rate it takes ${needed} clean runs to rule out luck.` };
}

/** Reads a test run against its control. The result says nothing about whether the patch is right. */
export function readTestRun({ applies, builds, patched, control, otherCrash, problem }: TestRun): TestReading {
  if (applies === false) return { result: "does_not_apply", reason: "The patch does not apply." };
  if (builds === false) return { result: "does_not_build", reason: "The patch applies, but does not build." };
  if (problem) return { result: "could_not_test", reason: problem };
  if (!patched?.runs) {
    const reached = builds ? "The patch builds, but no" : applies ? "The patch applies, but no" : "No";
    return { result: "not_run", reason: `${reached} run of the reproducer finished.` };
  }
  if (patched.crashes === 0) return readCleanRuns(patched, control);
  const crashed = `Crashed in ${describeCount(patched)}`;
  if (otherCrash) return { result: "other_crash", reason: `${crashed} with another crash: ${otherCrash}` };
  const beside = control?.runs ? `; the unpatched control in ${describeCount(control)}` : "";
  return { result: "still_crashes", reason: `${crashed}${beside}.` };
}

/** One crash outweighs any number of clean runs, and a run that finished outweighs trouble with some other tree. */
const PRECEDENCE: TestResult[] = [
  "still_crashes",
  "other_crash",
  "stopped",
  "uncontrolled",
  "inconclusive",
  "does_not_build",
  "does_not_apply",
  "could_not_test",
  "not_run",
];

/** What several runs of one patch say together. */
export function readTestRuns(runs: TestRun[]): TestReading {
  const readings = runs.map(readTestRun).sort((a, b) => PRECEDENCE.indexOf(a.result) - PRECEDENCE.indexOf(b.result));
  return readings[0] ?? { result: "not_run", reason: "Nobody has reported a test." };
}

/** A true fix stops every bug of its cluster, so one that was tried in vain leaves the answer open. */
export function readAcrossBugs(runs: (TestRun & { bugId: number })[]): TestReading {
  const overall = readTestRuns(runs);
  const byBug = [...groupBy(runs, ({ bugId }) => bugId).values()].map(readTestRuns);
  const open = byBug.find(({ result }) => !["stopped", "uncontrolled", "not_run"].includes(result));
  if (overall.result !== "stopped" || !open) return overall;
  const stopped = byBug.filter(({ result }) => result === "stopped").length;
  return {
    result: "inconclusive",
    reason: `It stopped ${stopped} of ${byBug.length} bugs. On another: ${open.reason}`,
  };
}
