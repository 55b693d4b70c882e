import type { ReactNode } from "react";
import { BarChart } from "@/components/charts/bar-chart";
import type { ChartProps, ChartRow } from "@/components/charts/chart-data";
import { LineChart } from "@/components/charts/line-chart";
import { hrefWithQuery, type RowsQuery } from "@/components/charts/rows-href";
import { earliest, latest } from "@/lib/collections";
import type { Burden } from "@/lib/cost/burden";
import { EARLIER } from "@/lib/cost/periods";
import type { BurdenReport } from "@/lib/services/costs/burden-report";
import type { BurdenFilter } from "@/lib/services/costs/burden-rows";
import { countOf } from "@/lib/text/count";
import type { Measure } from "./measures";

type Props = { measure: Measure; report: BurdenReport; filter: BurdenFilter; brief?: boolean };

const BUSIEST_SUBSYSTEMS = { page: 10, brief: 6 };

function frame({ measure, report: { total }, filter, brief }: Props): Omit<ChartProps, "title" | "category" | "rows"> {
  return {
    unit: measure.unit,
    empty: measure.empty,
    description: brief ? undefined : measure.description,
    series: measure.series(total.review.minutes.estimated !== null),
    sample: countOf(measure.sampleSize(total), ...measure.sampleNoun),
    rowsHref: hrefWithQuery("/burden/series", { ...filter, ...measure.rows }),
  };
}

function rowOf({ measure, filter }: Props, label: string, burden: Burden, narrowed: RowsQuery): ChartRow {
  const href = hrefWithQuery("/burden/series", { ...filter, ...measure.rows, ...narrowed });
  return { label, href, values: measure.values(burden), count: measure.sampleSize(burden) };
}

export function SubsystemChart(props: Props): ReactNode {
  const { measure, report, brief } = props;
  return (
    <BarChart
      {...frame(props)}
      title={`${measure.title} by subsystem`}
      category="Subsystem"
      stacked={measure.stacked}
      maxRows={BUSIEST_SUBSYSTEMS[brief ? "brief" : "page"]}
      rows={report.subsystems.map((burden) => rowOf(props, burden.subsystem, burden, { subsystem: burden.subsystem }))}
    />
  );
}

export function PeriodChart(props: Props): ReactNode {
  const { measure, report, filter, brief } = props;
  // A line needs even steps.
  const periods = report.periods.filter(({ label }) => measure.stacked || label !== EARLIER);
  const rows = periods.map((period) => {
    const to = earliest([filter.to, new Date(+period.until - 1)]);
    // A queue holds what was posted in any earlier period too.
    const posted = measure.rows.queued ? { to, queued: null } : { from: latest([filter.from, period.from]), to };
    return rowOf(props, period.label, period, posted);
  });
  const shared = frame(props);
  const chart = {
    ...shared,
    rows,
    title: `${measure.title} by ${report.periodUnit}`,
    category: "Period",
    description: shared.description && (measure.overTime ?? shared.description),
    height: brief ? 170 : 266,
  };
  return measure.stacked ? <BarChart {...chart} stacked upright /> : <LineChart {...chart} />;
}
