"use client";

import type { ReactNode } from "react";
import { Bar, BarChart, type BarShapeProps, CartesianGrid, XAxis, YAxis } from "recharts";
import { sumKnown } from "@/lib/cost/statistics";
import { type ChartData, type ChartRow, formatTick, formatValue, type Tone, toneOf, valueTicks } from "./chart-data";
import { AXIS_STYLE, LABEL_STYLE, PERIOD_TICKS, RowTooltip, useRowClicks } from "./plot-parts";
import { paintOf } from "./tones";

type BarPlotProps = ChartData & {
  stacked: boolean;
  upright: boolean;
  height?: number /** For a plot that stands on another with the same rows. */;
  sharesAxis?: boolean;
};

const BAR_THICKNESS = 13;
const ROW_GAP = 11;
const AXIS_HEIGHT = 26;
const LABEL_CHARACTERS = 26;
const CHARACTER_WIDTH = 6.2;

export function BarPlot({ stacked, upright, height, sharesAxis, ...chart }: BarPlotProps): ReactNode {
  const { rows, series, unit, title } = chart;
  const clicks = useRowClicks(rows);
  const barsPerRow = stacked ? 1 : series.length;
  const labelWidth = Math.max(...rows.map((row) => shortened(row.label).length)) * CHARACTER_WIDTH + 22;
  const categoryAxis = { ...AXIS_STYLE, type: "category", dataKey: "position" } as const;
  const nameOf = (position: number): string => shortened(rows[position]?.label ?? "");
  const ticks = valueTicks(chart, stacked);
  const valueAxis = {
    ...AXIS_STYLE,
    type: "number",
    axisLine: false,
    ticks,
    domain: [0, ticks.at(-1) ?? 1],
    tickFormatter: (value: number): string => formatTick(value, unit),
  } as const;

  const valueLabel = (row: ChartRow | undefined, position: number): string => {
    if (!row) return "";
    const values = (stacked ? series : series.slice(position, position + 1)).map(({ key }) => row.values[key]);
    if ((stacked && position < series.length - 1) || values.every((value) => value === undefined)) return "";
    return formatValue(sumKnown(values.map((value) => value ?? null)), unit);
  };

  return (
    <BarChart
      responsive
      {...clicks.plot}
      aria-label={title}
      data={rows.map((row, position) => ({ ...row, position }))}
      layout={upright ? "horizontal" : "vertical"}
      barGap={2}
      margin={upright ? { top: 16, right: 20 } : { right: 52 }}
      style={{
        width: "100%",
        height: height ?? (upright ? 200 : rows.length * (barsPerRow * (BAR_THICKNESS + 2) + ROW_GAP) + AXIS_HEIGHT),
      }}
    >
      <CartesianGrid stroke="var(--color-line)" horizontal={upright} vertical={!upright} />
      {upright ? (
        <>
          <XAxis
            {...categoryAxis}
            {...PERIOD_TICKS}
            tickFormatter={nameOf}
            {...(sharesAxis ? { height: 8, tick: false } : { height: AXIS_HEIGHT })}
          />
          <YAxis {...valueAxis} width={34} interval="preserveStartEnd" />
        </>
      ) : (
        <>
          <XAxis {...valueAxis} height={AXIS_HEIGHT} />
          <YAxis
            {...categoryAxis}
            width={labelWidth}
            interval={0}
            // The stock tick wraps a long name into its neighbours.
            tick={({ x, y, payload }) => (
              <text {...LABEL_STYLE} x={x} y={y} dy={4} textAnchor="end">
                {nameOf(payload.value)}
              </text>
            )}
          />
        </>
      )}
      <RowTooltip {...chart} mark="bar" />
      {series.map((one, position) => (
        <Bar
          key={one.key}
          name={one.label}
          // An unknown value still needs a place, to carry the word "unknown".
          dataKey={(row: ChartRow) => row.values[one.key] ?? 0}
          stackId={stacked ? "stack" : undefined}
          barSize={upright ? undefined : BAR_THICKNESS}
          maxBarSize={40}
          // The plot knows the row only after a hover, which a tap or a quick click never gives.
          onClick={(bar, _, event) => {
            event.stopPropagation();
            clicks.openRow(bar.payload);
          }}
          isAnimationActive={false}
          shape={(bar: BarShapeProps) => (
            <LabelledBar
              bar={bar}
              upright={upright}
              tone={toneOf(one, position)}
              label={valueLabel(bar.payload, position)}
            />
          )}
        />
      ))}
    </BarChart>
  );
}

type LabelledBarProps = { bar: BarShapeProps; upright: boolean; tone: Tone; label: string };

function LabelledBar({ bar: { x, y, width, height }, upright, tone, label }: LabelledBarProps): ReactNode {
  const place = upright ? { x: x + width / 2, y: y - 4 } : { x: x + width + 5, y: y + height / 2 + 4 };
  return (
    <g>
      {width !== 0 && height !== 0 && <path d={`M${x} ${y}h${width}v${height}h${-width}z`} {...paintOf(tone)} />}
      <text {...LABEL_STYLE} {...place} textAnchor={upright ? "middle" : "start"}>
        {/* A value wider than its column would run into its neighbour's. */}
        {(!upright || label.length * CHARACTER_WIDTH <= width + 4) && label}
      </text>
    </g>
  );
}

function shortened(label: string): string {
  return label.length > LABEL_CHARACTERS ? `${label.slice(0, LABEL_CHARACTERS - 1)}…` : label;
}
