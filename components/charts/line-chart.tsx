import type { ReactNode } from "react";
import type { ChartProps } from "./chart-data";
import { ChartFrame } from "./chart-frame";
import { LinePlot } from "./line-plot";

/** Values over time. Give one row per period, oldest first and with none left out; an unknown value breaks the line. */
export function LineChart(chart: ChartProps): ReactNode {
  const { title, unit, category, series, height } = chart;
  const rows = chart.rows.slice(0, chart.maxRows);
  return (
    <ChartFrame {...chart} mark="line">
      <LinePlot {...{ title, unit, category, series, rows, height }} />
    </ChartFrame>
  );
}
