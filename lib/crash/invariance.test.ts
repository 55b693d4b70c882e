import fc from "fast-check";
import { expect, test } from "vitest";
import { CRASH_LOG_NAMES, crashLog } from "@/lib/testing/crash-fixtures";
import { parseCrashes } from "./parse";

function meaning(log: string) {
  return parseCrashes(log).map(({ text, stacks, ...crash }) => crash);
}

test("CPU and task numbers, addresses, task names and time stamps never change a result", () => {
  const values = fc.record({
    name: fc.constantFrom(...CRASH_LOG_NAMES),
    cpu: fc.oneof(fc.nat(99), fc.nat(8191)),
    pidShift: fc.oneof(fc.nat(99), fc.nat(4_000_000)),
    address: fc.stringMatching(/^[0-9a-f]{8}$/),
    task: fc.oneof(
      fc.stringMatching(/^[a-zA-Z][\w:/.-]{0,14}$/),
      fc.constantFrom("Web Content", "(udev-worker)", "kworker/u64:12", "ab", "BUG", "dead beef"),
    ),
    seconds: fc.nat(99_999_999),
  });
  const holds = fc.property(values, ({ name, cpu, pidShift, address, task, seconds }) => {
    const log = crashLog(name);
    const [, pid = "none", comm = "no task"] = /PID: (\d+) Comm: (\S+)/.exec(log) ?? [];
    const changed = log
      .replace(/(CPU: |CPU#|cpu )\d+/g, `$1${cpu}`)
      .replace(new RegExp(`(?<=PID: |pid[: ]|task |/)${pid}\\b`, "g"), `${Number(pid) + pidShift}`)
      .replaceAll(`Comm: ${comm}`, `Comm: ${task}`)
      .replaceAll(`task ${comm}`, `task ${task}`)
      .replace(/\b(ffff[\da-f]{4})[\da-f]{8}\b/g, `$1${address}`)
      .replace(/^(?=.)/gm, `[${String(seconds).padStart(5)}.000100] `);
    expect(meaning(changed)).toEqual(meaning(log));
  });
  fc.assert(holds, { seed: 20_260_310, numRuns: 600 });
});
