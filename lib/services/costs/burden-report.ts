import { type Burden, burdenBySubsystem, burdenOf, postedWithin, queueAgeAt, reviewMinutes } from "@/lib/cost/burden";
import type { FormulaInUse } from "@/lib/cost/estimate";
import { type Period, type Periods, periodsCovering } from "@/lib/cost/periods";
import { type BurdenData, type BurdenFilter, burdenData, rowsMatching } from "./burden-rows";
import { type SeriesBurden, summariseSeries } from "./burden-series";

const COSTLIEST_SERIES = 8;

export type BurdenReport = {
  total: Burden;
  subsystems: (Burden & { subsystem: string })[];
  periodUnit: Periods["unit"];
  /** By when a version was posted; but `queueAge` is of the queue at the period's end. */
  periods: (Burden & Period)[];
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

function computeReport({ rows: all, costing, ...context }: BurdenData, filter: BurdenFilter): BurdenReport {
  const rows = rowsMatching(all, filter);
  const dates = rows
    .flatMap((row) => row.versions.map((version) => version.postedAt))
    .sort((a, b) => a.getTime() - b.getTime());
  const { unit, periods } = periodsCovering(dates);
  const [disclosed, undisclosed] = [rows.filter((row) => row.aiDisclosed), rows.filter((row) => !row.aiDisclosed)];
  return {
    ...context,
    total: burdenOf(rows, costing),
    subsystems: burdenBySubsystem(rows, costing).filter(
      ({ subsystem }) => !filter.subsystem || subsystem === filter.subsystem,
    ),
    periodUnit: unit,
    periods: periods.map((period) => ({
      ...period,
      ...burdenOf(postedWithin(rows, period.from, period.until), costing),
      queueAge: queueAgeAt(rows, new Date(Math.min(+period.until, +costing.asOf))),
    })),
    costliest: rows
      .map((row) => ({ row, minutes: reviewMinutes(row.versions) ?? 0 }))
      .sort((a, b) => b.minutes - a.minutes || a.row.id - b.row.id)
      .slice(0, COSTLIEST_SERIES)
      .map(({ row }) => summariseSeries(row, context.isSample)),
    disclosed: burdenOf(disclosed, costing),
    undisclosed: burdenOf(undisclosed, costing),
    firstPostedAt: dates[0] ?? null,
    lastPostedAt: dates.at(-1) ?? null,
    asOf: costing.asOf,
    estimate: costing.estimate,
    currency: costing.currency,
  };
}
