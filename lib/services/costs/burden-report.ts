import { type Burden, burdenBySubsystem, burdenOf, postedWithin, queueAgeAt } from "@/lib/cost/burden";
import type { FormulaInUse } from "@/lib/cost/estimate";
import { type Period, type Periods, periodsCovering } from "@/lib/cost/periods";
import type { Queryable } from "@/lib/db/client";
import { type BurdenFilter, loadBurdenRows } from "./burden-rows";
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

export async function burdenReport(db: Queryable, filter: BurdenFilter): Promise<BurdenReport> {
  const { rows, costing, ...context } = await loadBurdenRows(db, filter);
  const dates = rows.flatMap((row) => row.versions.map((version) => version.postedAt)).sort((a, b) => +a - +b);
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
      .map((row) => summariseSeries(row, context.isSample))
      .sort((a, b) => (b.reviewMinutes ?? 0) - (a.reviewMinutes ?? 0) || a.id - b.id)
      .slice(0, COSTLIEST_SERIES),
    disclosed: burdenOf(disclosed, costing),
    undisclosed: burdenOf(undisclosed, costing),
    firstPostedAt: dates[0] ?? null,
    lastPostedAt: dates.at(-1) ?? null,
    asOf: costing.asOf,
    estimate: costing.estimate,
    currency: costing.currency,
  };
}
