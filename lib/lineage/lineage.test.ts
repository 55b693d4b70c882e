import { expect, test } from "vitest";
import { kernelRevision } from "./kernel-revision";
import { timeAxis } from "./time-axis";

test.each([
  ["6.4.0-rc6-syzkaller-00269-g1b29d271614a", "1b29d271614a"],
  ["6.4.0-rc6-next-20230616-syzkaller", "v6.4-rc6"],
  ["6.12.0+", "v6.12"],
  ["6.1.44-syzkaller", "v6.1.44"],
  ["6.1.44-rc1", "v6.1"],
  ["unknown", null],
])("kernel %s was built from at least %s", (kernelVersion, revision) => {
  expect(kernelRevision({ kernelCommit: null, kernelVersion })).toBe(revision);
});

const dates = (...days: string[]) => days.map((day) => new Date(day));

test("the axis is to scale unless one empty stretch would take most of it", () => {
  const even = dates("2025-01-01", "2025-01-11", "2025-01-21");
  expect(even.map(timeAxis(even).positionOf)).toEqual([3, 50, 97]);
  const oldCause = dates("2015-01-01", "2025-01-01", "2025-01-11", "2025-01-21");
  expect(oldCause.map(timeAxis(oldCause).positionOf)).toEqual([3, 25, 61, 97]);
  expect(timeAxis(oldCause).gap).toEqual({ position: 14, days: 3653 });
});
