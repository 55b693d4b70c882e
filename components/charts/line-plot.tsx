"use client";

import type { ReactNode } from "react";
import { CartesianGrid, Line, LineChart, XAxis, YAxis } from "recharts";
import { type ChartData, type ChartRow, formatTick, toneOf, valueTicks } from "./chart-data";
import { AXIS_STYLE, PERIOD_TICKS, RowTooltip, useRowClicks } from "./plot-parts";
import { colourOf, MARKERS } from "./tones";

export function LinePlot({ height = 200, ...chart }: ChartData & { height?: number }): ReactNode {
  const { rows, series, unit, title } = chart;
  const clicks = useRowClicks(rows);
  const ticks = valueTicks(chart, false);
  return (
    <LineChart
      responsive
      {...clicks.plot}
      aria-label={title}
      data={rows}
      margin={{ top: 8, right: 8 }}
      style={{ width: "100%", height }}
    >
      <CartesianGrid stroke="var(--color-line)" vertical={false} />
      <XAxis {...AXIS_STYLE} dataKey="label" height={26} {...PERIOD_TICKS} padding={{ left: 24, right: 24 }} />
      <YAxis
        {...AXIS_STYLE}
        width={40}
        axisLine={false}
        ticks={ticks}
        domain={[0, ticks.at(-1) ?? 1]}
        tickFormatter={(value: number) => formatTick(value, unit)}
      />
      <RowTooltip {...chart} mark="line" />
      {series.map((one, position) => {
        const tone = toneOf(one, position);
        return (
          <Line
            key={one.key}
            name={one.label}
            dataKey={(row: ChartRow) => row.values[one.key] ?? null}
            stroke={colourOf(tone)}
            strokeWidth={1.5}
            isAnimationActive={false}
            activeDot={false}
            dot={({ cx, cy, index }) =>
              typeof cy === "number" && (
                <path key={index} d={MARKERS[tone]} transform={`translate(${cx} ${cy})`} fill={colourOf(tone)} />
              )
            }
          />
        );
      })}
    </LineChart>
  );
}
