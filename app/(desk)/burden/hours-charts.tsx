import type { ReactNode } from "react";
import { BarChart } from "@/components/charts/bar-chart";
import { type ChartProps, type ChartRow, type ChartSeries, formatValue } from "@/components/charts/chart-data";
import { ChartFrame } from "@/components/charts/chart-frame";
import { colourOf, paintOf } from "@/components/charts/tones";
import { Link } from "@/components/ui/link";
import { earliest, latest } from "@/lib/collections";
import type { Burden } from "@/lib/cost/burden";
import type { Period } from "@/lib/cost/periods";
import { sum } from "@/lib/cost/statistics";
import type { BurdenFilter } from "@/lib/services/costs/burden-scope";
import { countOf } from "@/lib/text/count";
import { ALL, type BurdenView, FATE_SERIES, rowsHref, subsystemHref } from "./view";

const LISTED_SUBSYSTEMS = 5;
const NO_REVIEW = "No reviewer has replied yet, and no minutes are logged.";

/** The filter for the versions posted in a period. */
export function within(filter: BurdenFilter, { from, until }: Period): BurdenFilter {
  return {
    ...filter,
    from: latest([filter.from, from]) ?? from,
    to: earliest([filter.to, new Date(+until - 1)]) ?? until,
  };
}

const hoursByFate = ({ minutesByFate }: Burden): ChartRow["values"] =>
  Object.fromEntries(FATE_SERIES.map(({ key }) => [key, minutesByFate[key] / 60]));

type Frame = Pick<ChartProps, "unit" | "empty" | "sample" | "rowsHref"> & { series: typeof FATE_SERIES };

function frameOf({ report: { total }, filter }: BurdenView): Frame {
  const series = FATE_SERIES.filter(({ key }) => total.minutesByFate[key] > 0);
  return {
    unit: "hours",
    empty: NO_REVIEW,
    sample: countOf(total.series, "series", "series"),
    rowsHref: rowsHref(filter),
    series,
  };
}

export function HoursOverTime({ view, height = 130 }: { view: BurdenView; height?: number }): ReactNode {
  const { report, filter } = view;
  const below: ChartSeries & { unit: string } = {
    key: "patches",
    label: "Patches posted",
    unit: "patches",
    tone: 5,
  };
  return (
    <BarChart
      {...frameOf(view)}
      {...{ height, stacked: true, upright: true, category: "Posted in" }}
      below={report.total.minutesPerSeries.count > 0 ? below : undefined}
      title={`Review hours by ${report.periodUnit}`}
      rows={report.periods.map((period) => ({
        label: period.label,
        href: rowsHref(within(filter, period)),
        count: period.series,
        values: { ...hoursByFate(period), patches: period.patches },
      }))}
    />
  );
}

function TrendLine({ values }: { values: number[] }): ReactNode {
  const top = Math.max(...values) || 1;
  const points = values.map(
    (value, index) => `${1 + (62 * index) / Math.max(values.length - 1, 1)},${15 - (14 * value) / top}`,
  );
  return (
    <svg width={64} height={16} aria-hidden="true">
      {values.length > 1 && <polyline points={points.join(" ")} fill="none" stroke={colourOf(5)} strokeWidth={1.25} />}
    </svg>
  );
}

export function HoursBySubsystem({ view }: { view: BurdenView }): ReactNode {
  const { report, query, filter } = view;
  const frame = frameOf(view);
  const rows = report.subsystems.map(({ subsystem, trend, ...burden }) => {
    return {
      label: subsystem,
      trend,
      count: burden.series,
      values: hoursByFate(burden),
      href: subsystemHref(subsystem, query),
    };
  });
  const rest = rows.length > LISTED_SUBSYSTEMS + 1 ? rows.slice(LISTED_SUBSYSTEMS) : [];
  const others = {
    label: `${rest.length} others`,
    href: subsystemHref(filter.subsystem?.join() ?? ALL, query),
    values: Object.fromEntries(frame.series.map(({ key }) => [key, sum(rest.map(({ values }) => values[key] ?? 0))])),
    trend: report.periods.map((_, index) => sum(rest.map(({ trend }) => trend[index] ?? 0))),
  };
  const bars = rest.length > 0 ? [...rows.slice(0, LISTED_SUBSYSTEMS), others] : rows;
  const hoursOf = ({ values }: Pick<ChartRow, "values">): number =>
    sum(frame.series.map(({ key }) => values[key] ?? 0));
  const longest = Math.max(...bars.map(hoursOf)) || 1;
  return (
    <ChartFrame
      {...frame}
      mark="bar"
      title="Review hours by subsystem"
      category="Subsystem"
      rows={rows.map(({ trend: _, ...row }) => row)}
    >
      <div className="grid grid-cols-[minmax(0,auto)_minmax(0,1fr)_auto_auto] gap-x-3 text-xs">
        {bars.map((bar) => (
          <Link
            key={bar.label}
            href={bar.href}
            className="col-span-full grid min-h-6 grid-cols-subgrid items-center rounded hover:bg-raised"
          >
            <span className="max-w-28 truncate">{bar.label}</span>
            <svg width="100%" height={13} aria-hidden="true">
              {frame.series.map(({ key, tone }, position) => {
                const before = sum(frame.series.slice(0, position).map((one) => bar.values[one.key] ?? 0));
                const width = `${(100 * (bar.values[key] ?? 0)) / longest}%`;
                return (
                  <rect key={key} x={`${(100 * before) / longest}%`} width={width} height={13} {...paintOf(tone)} />
                );
              })}
            </svg>
            <span className="text-right tabular-nums">{formatValue(hoursOf(bar), "hours")} h</span>
            <TrendLine values={bar.trend} />
          </Link>
        ))}
      </div>
    </ChartFrame>
  );
}
