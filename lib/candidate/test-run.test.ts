import { expect, test } from "vitest";
import { cleanRunsNeeded, readTestRun, readTestRuns, type TestRun } from "./test-run";

const count = (crashes: number, runs: number) => ({ crashes, runs });
const run = (fields: Partial<TestRun>): TestRun => ({
  applies: true,
  builds: true,
  patched: null,
  control: null,
  ...fields,
});

test.each([
  ["stopped", { patched: count(0, 3), control: count(3, 3) }],
  ["stopped", { patched: count(0, 5), control: count(5, 10) }],
  ["inconclusive", { patched: count(0, 4), control: count(5, 10) }],
  ["inconclusive", { patched: count(0, 50), control: count(0, 50) }],
  ["uncontrolled", { patched: count(0, 50) }],
  ["uncontrolled", { patched: count(0, 1), control: count(0, 0) }],
  ["still_crashes", { patched: count(1, 50), control: count(50, 50) }],
  ["other_crash", { patched: count(1, 1), otherCrash: "memory leak in ring_open" }],
  ["does_not_build", { builds: false }],
  ["does_not_apply", { applies: false, builds: null }],
  ["not_run", { patched: count(0, 0), control: count(3, 3) }],
])("reads %s from %j", (result, fields) => {
  expect(readTestRun(run(fields)).result).toBe(result);
});

test("says how many clean runs a flaky reproducer needs", () => {
  expect(cleanRunsNeeded(count(1, 10))).toBe(29);
  expect(readTestRun(run({ patched: count(0, 3), control: count(1, 10) })).reason).toContain("29 clean runs");
});

test("one crash outweighs clean runs, and a finished run outweighs a failed build", () => {
  const clean = run({ patched: count(0, 3), control: count(3, 3) });
  expect(readTestRuns([clean, run({ patched: count(1, 9) })]).result).toBe("still_crashes");
  expect(readTestRuns([run({ builds: false }), clean]).result).toBe("stopped");
  expect(readTestRuns([]).result).toBe("not_run");
});
