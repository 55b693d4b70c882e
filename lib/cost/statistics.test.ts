import { expect, test } from "vitest";
import { formatShare, median, share, spread } from "./statistics";

test("quartiles interpolate, and unknown values are outside the sample", () => {
  expect(spread([10, null, 1, 3, 2])).toEqual({ count: 4, median: 2.5, lowerQuartile: 1.75, upperQuartile: 4.75 });
  expect(median([])).toBeNull();
});

test("a share of nothing is unknown", () => {
  expect([share(9, 40), share(0, 0)].map(formatShare)).toEqual(["22.5%", "unknown"]);
});
