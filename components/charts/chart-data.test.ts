import { expect, test } from "vitest";
import { chartCsv, formatValue, hasValues, valueTicks } from "./chart-data";

const chart = {
  title: "Review time",
  unit: "hours",
  category: "Series",
  series: [
    { key: "logged", label: "Logged" },
    { key: "guess", label: "From mail", estimated: true },
  ],
  rows: [{ label: "=cmd()", values: { logged: null, guess: 1.5 }, count: 3 }],
};

test("the CSV names units and estimates, leaves the unknown empty and keeps names as text", () => {
  expect(chartCsv(chart)).toBe(
    '\uFEFFSeries,"Logged, hours","From mail (estimated), hours",Sample size\r\n\'=cmd(),,1.5,3\r\n',
  );
});

test("a chart of unknowns is empty, and a small value does not round to zero", () => {
  expect(hasValues({ ...chart, series: chart.series.slice(0, 1) })).toBe(false);
  expect([0.004, 22.5, 1234.5, null].map((value) => formatValue(value, "days"))).toEqual([
    "0.004",
    "22.5",
    "1,235",
    "unknown",
  ]);
});

test.each([
  [{ logged: 5, guess: 260 }, [0, 100, 200, 300]],
  [{ logged: 1, guess: null }, [0, 1]],
  [{ logged: 0.1, guess: 0.15 }, [0, 0.05, 0.1, 0.15, 0.2, 0.25]],
  [{ logged: 0, guess: 0 }, [0, 1]],
])("the axis of a stack of %j ends just above it", (values, ticks) => {
  expect(valueTicks({ ...chart, rows: [{ label: "a", values }] }, true)).toEqual(ticks);
});
