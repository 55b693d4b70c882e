"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { type MouseHandlerDataParam, Tooltip } from "recharts";
import { type ChartData, type ChartRow, formatValue, seriesName } from "./chart-data";
import { Swatch } from "./tones";

export const LABEL_STYLE = { fill: "var(--color-muted)", fontSize: 11 } as const;
export const AXIS_STYLE = { tick: LABEL_STYLE, tickLine: false, stroke: "var(--color-line)" } as const;
/** Labels that do not fit are left out at even steps, so that the axis still reads as time. */
export const PERIOD_TICKS = { minTickGap: 8, interval: "equidistantPreserveEnd" } as const;

type RowClicks = {
  openRow: (row: ChartRow | undefined) => void;
  /** For the whole plot: a click opens the row under the pointer. */
  plot: { onClick: (state: MouseHandlerDataParam) => void; cursor: string | undefined };
};

export function useRowClicks(rows: ChartRow[]): RowClicks {
  const router = useRouter();
  const openRow = (row: ChartRow | undefined): void => {
    if (row?.href) router.push(row.href);
  };
  const onClick = ({ activeTooltipIndex }: MouseHandlerDataParam): void =>
    openRow(rows[Number(activeTooltipIndex ?? Number.NaN)]);
  return { openRow, plot: { onClick, cursor: rows.some((row) => row.href) ? "pointer" : undefined } };
}

export function RowTooltip({ series, rows, unit, mark }: ChartData & { mark: "bar" | "line" }): ReactNode {
  const describe = (row: ChartRow): ReactNode => (
    <div className="max-w-72 rounded-md border border-line bg-surface px-2.5 py-2 text-ink text-xs shadow-md">
      <p className="mb-1 font-medium">
        {row.label} {row.count !== undefined && <span className="font-normal text-muted">n = {row.count}</span>}
      </p>
      {series.map(
        (one, position) =>
          row.values[one.key] !== undefined && (
            <p key={one.key} className="flex items-center gap-1.5">
              <Swatch series={one} position={position} mark={mark} />
              <span className="mr-auto pr-3 text-muted">{seriesName(one)}</span>
              <span className="whitespace-nowrap tabular-nums">
                {formatValue(row.values[one.key], unit)}{" "}
                {unit !== "%" && row.values[one.key] !== null && (one.unit ?? unit)}
              </span>
            </p>
          ),
      )}
    </div>
  );
  return (
    <Tooltip
      isAnimationActive={false}
      filterNull={false}
      wrapperStyle={{ zIndex: 10 }}
      cursor={{ fill: "var(--color-line)", stroke: "var(--color-line)", fillOpacity: 0.4 }}
      content={({ active, activeIndex }) => {
        const row = rows[Number(activeIndex ?? Number.NaN)];
        return active && row ? describe(row) : null;
      }}
    />
  );
}
