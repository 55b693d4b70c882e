import { expect, test } from "vitest";
import { COSTING, day, entry, history, posting } from "@/lib/testing/cost-history";
import { burdenBySubsystem, burdenOf, burdenRow, postedWithin, queueAgeAt } from "./burden";
import { periodsCovering } from "./periods";

const reviewed = (days, minutes, person) =>
  posting(days, { decidedAt: [day(days + 2)], entries: [entry({ minutes, person })] });
const rows = [
  history([reviewed(0, 60, "ada")], { standing: "merged", subsystems: ["net", "usb"] }),
  history([reviewed(10, 30, "bo")], { standing: "turned_down" }),
  history([reviewed(20, 20, "cy")], { standing: "with_author" }),
  history([reviewed(80, 90, "ada"), posting(90, { version: 2 })], { subsystems: [] }),
].map((series) => burdenRow(series, COSTING));

test("a series in two subsystems counts in each, and once in the total", () => {
  const groups = burdenBySubsystem(rows, COSTING).map((group) => [group.subsystem, group.review.minutes.reported]);
  expect(groups).toEqual([
    ["net", 110],
    ["(none)", 90],
    ["usb", 60],
  ]);
  expect(burdenOf(rows, COSTING)).toMatchObject({ series: 4, postings: 5, review: { minutes: { reported: 200 } } });
});

test("never merged means known not to have merged, not open or silent", () => {
  expect(burdenOf(rows, COSTING)).toMatchObject({
    minutesByFate: { merged: 60, turned_down: 30, quiet: 20, open: 90 },
    neverMergedShare: 0.15,
    queueAge: { count: 1, median: 10 },
    daysToFirstReview: { count: 4, median: 2 },
    concentration: { reviewers: 3, busiestShare: 0.75, busiestThreeShare: 1, peopleForHalf: 1 },
  });
});

test("a period holds the versions posted in it", () => {
  expect(burdenOf(postedWithin(rows, day(20), day(90)), COSTING)).toMatchObject({
    postings: 2,
    queueAge: { count: 0 },
  });
});

test("the queue can be read at any past moment", () => {
  expect([1, 5, 95].map((days) => queueAgeAt(rows, day(days)).median)).toEqual([1, null, 5]);
});

test("with no series every figure is unknown", () => {
  expect(burdenOf([], COSTING)).toMatchObject({ neverMergedShare: null, concentration: { peopleForHalf: null } });
});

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
