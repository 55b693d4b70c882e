import { expect, test } from "vitest";
import { chartCsv, formatValue, hasValues } from "./chart-data";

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
