import type { ReactNode } from "react";
import type { ChartRow, ChartSeries } from "@/components/charts/chart-data";
import { LineChart } from "@/components/charts/line-chart";
import type { RowsQuery } from "@/components/charts/rows-href";
import type { Burden } from "@/lib/cost/burden";
import { EARLIER } from "@/lib/cost/periods";
import { inPercent } from "@/lib/cost/statistics";
import { countOf } from "@/lib/text/count";
import { within } from "../../hours-charts";
import { type BurdenView, rowsHref } from "../../view";

/** One figure of the report, over time. `count` is the number of series that `rows` lists. */
type Measure = {
  title: string;
  unit: string;
  description: string;
  empty: string;
  series: ChartSeries[];
  values: (burden: Burden) => ChartRow["values"];
  count: (burden: Burden) => number;
  counted: string;
  rows: RowsQuery;
};

const MEASURES: Measure[] = [
  {
    title: "Time to first review",
    unit: "days",
    description: "From posting until a person first answered or applied it.",
    empty: "No series has been answered yet.",
    series: [{ key: "median", label: "Median", tone: 3 }],
    values: ({ daysToFirstReview }) => ({ median: daysToFirstReview.median }),
    count: (burden) => burden.daysToFirstReview.count,
    counted: "answered series",
    rows: { known: "daysToFirstReview", sort: "daysToFirstReview" },
  },
  {
    title: "Queue age",
    unit: "days",
    description: "Of the series that waited for a first review when each period ended.",
    empty: "Nothing has waited for a reviewer.",
    series: [{ key: "median", label: "Median", tone: 2 }],
    values: ({ queueAge }) => ({ median: queueAge.median ?? undefined }),
    count: (burden) => burden.queueAge.count,
    counted: "series in the queue now",
    rows: { queued: true, sort: "queueAge" },
  },
  {
    title: "Concentration of reviewing",
    unit: "%",
    description: "The share of review time that falls on the busiest people.",
    empty: "No reviewer has replied yet, and no minutes are logged.",
    series: [
      { key: "one", label: "Busiest reviewer", tone: 1 },
      { key: "three", label: "Busiest three", tone: 4 },
    ],
    values: ({ concentration }) => ({
      one: inPercent(concentration.busiestShare),
      three: inPercent(concentration.busiestThreeShare),
    }),
    count: (burden) => burden.minutesPerSeries.count,
    counted: "reviewed series",
    rows: { known: "reviewMinutes" },
  },
];

export function MeasureCharts({ view: { report, filter } }: { view: BurdenView }): ReactNode {
  // A line needs even steps.
  const periods = report.periods.filter(({ label }) => label !== EARLIER);
  return MEASURES.map(({ title, values, count, counted, rows, ...chart }) => (
    <LineChart
      key={title}
      {...chart}
      title={`${title} by ${report.periodUnit}`}
      category="Period"
      sample={countOf(count(report.total), counted, counted)}
      rowsHref={rowsHref(filter, rows)}
      rows={periods.map((period) => {
        // A queue holds what was posted in any earlier period too.
        const queue = { queuedOn: new Date(+period.until - 1), sort: rows.sort };
        const href = rows.queued ? rowsHref(filter, queue) : rowsHref(within(filter, period), rows);
        return { label: period.label, href, values: values(period), count: count(period) };
      })}
    />
  ));
}
