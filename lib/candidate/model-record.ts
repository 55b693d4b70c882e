import type { TestResult } from "./test-run";
import type { Verdict } from "./verdict";

export type CandidateOutcome = { test: TestResult; verdict: Verdict | null; merged: boolean };

/** Each share has its own base, so that a candidate that nobody tested or judged counts neither for nor against. */
export type ModelRecord = {
  candidates: number;
  /** Those with a test that decides it either way. */
  tested: number;
  stopped: number;
  /** Clean runs with no control, as most of syzbot's are. They are not among `tested`. */
  uncontrolled: number;
  judged: number;
  plausible: number;
  merged: number;
};

const UNDECIDED: TestResult[] = ["not_run", "inconclusive", "uncontrolled"];

export function modelRecordOf(outcomes: CandidateOutcome[]): ModelRecord {
  const count = (holds: (outcome: CandidateOutcome) => boolean): number => outcomes.filter(holds).length;
  return {
    candidates: outcomes.length,
    tested: count(({ test }) => !UNDECIDED.includes(test)),
    stopped: count(({ test }) => test === "stopped"),
    uncontrolled: count(({ test }) => test === "uncontrolled"),
    judged: count(({ verdict }) => verdict !== null),
    plausible: count(({ verdict }) => verdict === "plausible"),
    merged: count(({ merged }) => merged),
  };
}
