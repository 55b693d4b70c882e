import { expect, test } from "vitest";
import { day } from "@/lib/testing/cost-history";
import { periodsCovering } from "./periods";

test("periods leave no gap, and grow with the span", () => {
  const labels = (days) => periodsCovering([day(days), day(0)]).periods.map((period) => period.label);
  expect(labels(10)).toEqual(["27 Apr", "4 May", "11 May"]);
  expect(labels(110)).toEqual(["May 2026", "Jun 2026", "Jul 2026", "Aug 2026"]);
  expect(labels(900).slice(0, 2)).toEqual(["Q2 2026", "Q3 2026"]);
});

test("a stray old date does not stretch the periods", () => {
  const dates = [day(-2000), ...Array.from({ length: 12 }, (_, index) => day(index))];
  expect(periodsCovering(dates).periods.map((period) => period.label)).toEqual([
    "Earlier",
    "27 Apr",
    "4 May",
    "11 May",
  ]);
});
