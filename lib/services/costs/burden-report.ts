import { z } from "zod";
import {
  type Burden,
  type BurdenRow,
  burdenBySubsystem,
  burdenOf,
  burdenRow,
  FATES,
  type Fate,
  postedWithin,
} from "@/lib/cost/burden";
import type { FormulaInUse } from "@/lib/cost/estimate";
import { type Period, type Periods, periodsCovering } from "@/lib/cost/periods";
import type { Queryable } from "@/lib/db/client";
import { dateField, flagField } from "@/lib/services/fields";
import { type LoadedCosting, loadCosting, loadHistories, showsSample } from "./load-history";

export const burdenFilterSchema = z.object({
  subsystem: z.string().trim().toLowerCase().max(60).optional(),
  from: dateField.optional().describe("Versions posted on or after this day."),
  to: dateField.optional().describe("Versions posted on or before this day."),
  fate: z.enum(Object.keys(FATES) as Fate[]).optional(),
  aiDisclosed: flagField.optional(),
  queued: flagField.optional().describe("Only series that wait for a reviewer."),
});
export type BurdenFilter = z.output<typeof burdenFilterSchema>;

export type BurdenReport = {
  total: Burden;
  subsystems: (Burden & { subsystem: string })[];
  periodUnit: Periods["unit"];
  periods: (Burden & Period)[];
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

type Loaded = { rows: BurdenRow[]; allSubsystems: string[]; costing: LoadedCosting; isSample: boolean };

const DAY_MS = 86_400_000;

export async function loadBurdenRows(db: Queryable, filter: BurdenFilter): Promise<Loaded> {
  const isSample = await showsSample(db);
  const [costing, histories] = await Promise.all([loadCosting(db), loadHistories(db, { isSample })]);
  const all = histories.map((history) => burdenRow(history, costing));
  const rows = postedWithin(all, filter.from ?? null, filter.to ? new Date(+filter.to + DAY_MS) : null).filter(
    (row) =>
      (!filter.subsystem || row.subsystems.includes(filter.subsystem)) &&
      (!filter.fate || row.fate === filter.fate) &&
      (filter.aiDisclosed === undefined || row.aiDisclosed === filter.aiDisclosed) &&
      (!filter.queued || row.queueAge !== null),
  );
  return { rows, allSubsystems: [...new Set(all.flatMap((row) => row.subsystems))].sort(), costing, isSample };
}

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
    })),
    disclosed: burdenOf(disclosed, costing),
    undisclosed: burdenOf(undisclosed, costing),
    firstPostedAt: dates[0] ?? null,
    lastPostedAt: dates.at(-1) ?? null,
    asOf: costing.asOf,
    estimate: costing.estimate,
    currency: costing.currency,
  };
}
