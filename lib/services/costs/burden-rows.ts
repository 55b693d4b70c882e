import { z } from "zod";
import { type BurdenRow, burdenRow, FATES, type Fate, postedWithin } from "@/lib/cost/burden";
import type { Database } from "@/lib/db/client";
import { dateField, flagField } from "@/lib/services/fields";
import { DAY_MS } from "@/lib/text/dates";
import { type LoadedCosting, loadCosting, loadHistories, showsSample } from "./load-history";
import { reportCache } from "./report-cache";

export const burdenFilterSchema = z.object({
  subsystem: z.string().trim().toLowerCase().max(60).optional(),
  from: dateField.optional().describe("Versions posted on or after this day."),
  to: dateField.optional().describe("Versions posted on or before this day."),
  fate: z.enum(Object.keys(FATES) as Fate[]).optional(),
  aiDisclosed: flagField.optional(),
  queued: flagField.optional().describe("Only series that wait for a reviewer."),
});
export type BurdenFilter = z.output<typeof burdenFilterSchema>;

type Loaded = { rows: BurdenRow[]; allSubsystems: string[]; costing: LoadedCosting; isSample: boolean };

const cached = reportCache<Loaded>();

async function loadAllRows(db: Database): Promise<Loaded> {
  const isSample = await showsSample(db);
  const [costing, histories] = await Promise.all([loadCosting(db), loadHistories(db, { isSample })]);
  const rows = histories.map((history) => burdenRow(history, costing));
  return { rows, allSubsystems: [...new Set(rows.flatMap((row) => row.subsystems))].sort(), costing, isSample };
}

export async function loadBurdenRows(db: Database, filter: BurdenFilter): Promise<Loaded> {
  const all = await cached(db, "all", () => loadAllRows(db));
  const rows = postedWithin(all.rows, filter.from ?? null, filter.to ? new Date(+filter.to + DAY_MS) : null).filter(
    (row) =>
      (!filter.subsystem || row.subsystems.includes(filter.subsystem)) &&
      (!filter.fate || row.fate === filter.fate) &&
      (filter.aiDisclosed === undefined || row.aiDisclosed === filter.aiDisclosed) &&
      (!filter.queued || row.queueAge !== null),
  );
  return { ...all, rows };
}
