import type { ReactNode } from "react";
import { BarPlot } from "./bar-plot";
import type { ChartProps } from "./chart-data";
import { ChartFrame } from "./chart-frame";

type BarChartProps = ChartProps & {
  /** Several series stand side by side unless stacked. */
  stacked?: boolean;
  /** Columns, for ordered bins such as a histogram's. Bars lie flat by default, which leaves room for names. */
  upright?: boolean;
};

export function BarChart({ stacked = false, upright = false, ...chart }: BarChartProps): ReactNode {
  const { title, unit, category, series, height } = chart;
  const rows = chart.rows.slice(0, chart.maxRows);
  return (
    <ChartFrame {...chart} mark="bar">
      <BarPlot {...{ title, unit, category, series, rows, height, stacked, upright }} />
    </ChartFrame>
  );
}
