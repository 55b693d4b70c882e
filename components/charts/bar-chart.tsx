import type { ReactNode } from "react";
import { BarPlot } from "./bar-plot";
import type { ChartProps, ChartSeries } from "./chart-data";
import { ChartFrame } from "./chart-frame";

type BarChartProps = ChartProps & {
  /** Several series stand side by side unless stacked. */
  stacked?: boolean;
  /** Columns, for ordered bins such as a histogram's. Bars lie flat by default, which leaves room for names. */
  upright?: boolean;
  /** A series in a unit of its own, drawn below upright bars on the same axis. */
  below?: ChartSeries & { unit: string };
};

export function BarChart({ stacked = false, upright = false, below, ...chart }: BarChartProps): ReactNode {
  const { title, unit, category, series, height } = chart;
  const rows = chart.rows.slice(0, chart.maxRows);
  return (
    <ChartFrame {...chart} series={below ? [...series, below] : series} mark="bar">
      <div>
        <BarPlot
          {...{ title, unit, category, series, rows, height, stacked, upright }}
          sharesAxis={below !== undefined}
        />
        {below && <p className="text-muted text-xs">{below.label}</p>}
        {below && (
          <BarPlot
            {...{ category, rows, stacked, upright }}
            title={below.label}
            unit={below.unit}
            series={[below]}
            height={76}
          />
        )}
      </div>
    </ChartFrame>
  );
}
