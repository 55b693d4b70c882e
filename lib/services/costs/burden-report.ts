import { type Burden, burdenOf, rowsBySubsystem } from "@/lib/cost/burden";
import { type BurdenRow, postedWithin, queuedAt, reviewMinutes } from "@/lib/cost/burden-row";
import { daysBetween } from "@/lib/cost/duration";
import type { FormulaInUse } from "@/lib/cost/estimate";
import { type Period, type Periods, periodsCovering } from "@/lib/cost/periods";
import { spread, sum } from "@/lib/cost/statistics";
import { DAY_MS } from "@/lib/text/dates";
import { type BurdenData, type BurdenFilter, burdenData, rowsMatching } from "./burden-rows";
import { type SeriesBurden, summariseSeries } from "./burden-series";

const COSTLIEST_SERIES = 8;
const YEAR_DAYS = 366;

export type BurdenReport = {
  total: Burden;
  /** Their times add up to the total. `trend` has the review minutes of each period. */
  subsystems: (Burden & { subsystem: string; trend: number[] })[];
  periodUnit: Periods["unit"];
  /** By when a version was posted; but `queueAge` is of the queue at the period's end. */
  periods: (Burden & Period)[];
  /** The review minutes of as long a time before, if the mail reaches back that far: the same days a year earlier, for most of a year. */
  earlier: { minutes: number; isYearBefore: boolean } | null;
  costliest: SeriesBurden[];
  disclosed: Burden;
  undisclosed: Burden;
  /** Whatever the filter. */
  allSubsystems: string[];
  firstPostedAt: Date | null;
  lastPostedAt: Date | null;
  /** Waits are measured up to here: now, or the end of an archive. */
  asOf: Date;
  estimate: FormulaInUse;
  currency: string;
  isSample: boolean;
};

export const burdenReports = burdenData.report(computeReport);

export const burdenReport = burdenReports.exact;

const minutesOf = (rows: BurdenRow[]): number => sum(rows.map((row) => reviewMinutes(row) ?? 0));

function earlierReview(data: BurdenData, { from, to, ...filter }: BurdenFilter): BurdenReport["earlier"] {
  if (!from) return null;
  const until = to ? new Date(+to + DAY_MS) : data.costing.asOf;
  const days = daysBetween(from, until);
  const isYearBefore = days > YEAR_DAYS - 35 && days <= YEAR_DAYS;
  const shifted = (date: Date): Date => new Date(+date - (isYearBefore ? 365 : days) * DAY_MS);
  const rows = rowsMatching(data, filter);
  if (postedWithin(rows, null, shifted(from)).length === 0) return null;
  return { minutes: minutesOf(postedWithin(rows, shifted(from), shifted(until))), isYearBefore };
}

function computeReport(data: BurdenData, filter: BurdenFilter): BurdenReport {
  const { costing, allSubsystems, isSample } = data;
  const rows = rowsMatching(data, filter);
  const dates = rows
    .flatMap((row) => row.versions.map((version) => version.postedAt))
    .sort((a, b) => a.getTime() - b.getTime());
  const { unit, periods } = periodsCovering(dates);
  const [disclosed, undisclosed] = [rows.filter((row) => row.aiDisclosed), rows.filter((row) => !row.aiDisclosed)];
  return {
    allSubsystems,
    isSample,
    total: burdenOf(rows, costing),
    subsystems: rowsBySubsystem(rows, costing)
      .filter(({ subsystem }) => filter.subsystem?.includes(subsystem) ?? true)
      .map(({ subsystem, rows: own }) => ({
        subsystem,
        ...burdenOf(own, costing),
        trend: periods.map(({ from, until }) => minutesOf(postedWithin(own, from, until))),
      })),
    periodUnit: unit,
    periods: periods.map((period) => ({
      ...period,
      ...burdenOf(postedWithin(rows, period.from, period.until), costing),
      queueAge: spread(queuedAt(rows, new Date(Math.min(+period.until, +costing.asOf))).map((row) => row.queueAge)),
    })),
    earlier: earlierReview(data, filter),
    costliest: rows
      .map((row) => ({ row, minutes: reviewMinutes(row) ?? 0 }))
      .sort((a, b) => b.minutes - a.minutes || a.row.id - b.row.id)
      .slice(0, COSTLIEST_SERIES)
      .map(({ row }) => summariseSeries(row, data)),
    disclosed: burdenOf(disclosed, costing),
    undisclosed: burdenOf(undisclosed, costing),
    firstPostedAt: dates[0] ?? null,
    lastPostedAt: dates.at(-1) ?? null,
    asOf: costing.asOf,
    estimate: costing.estimate,
    currency: costing.currency,
  };
}
