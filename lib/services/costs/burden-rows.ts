import { z } from "zod";
import { type BurdenRow, burdenRow, FATES, type Fate, postedWithin } from "@/lib/cost/burden";
import type { Queryable } from "@/lib/db/client";
import { costVersion } from "@/lib/db/queries/data-version";
import { dateField, flagField } from "@/lib/services/fields";
import { KeptData } from "@/lib/services/kept-reports";
import { DAY_MS } from "@/lib/text/dates";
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

export type BurdenData = { rows: BurdenRow[]; allSubsystems: string[]; costing: LoadedCosting; isSample: boolean };

/** Requests are served between two such pieces. */
const SERIES_AT_ONCE = 500;

async function load(db: Queryable): Promise<BurdenData> {
  const isSample = await showsSample(db);
  const costing = await loadCosting(db);
  const ids = (
    await db.series.findMany({ where: { isSample, kind: { not: "pull_request" } }, select: { id: true } })
  ).map(({ id }) => id);
  const rows: BurdenRow[] = [];
  for (let start = 0; start < ids.length; start += SERIES_AT_ONCE) {
    for (const history of await loadHistories(db, ids.slice(start, start + SERIES_AT_ONCE))) {
      rows.push(burdenRow(history, costing));
    }
  }
  return { rows, allSubsystems: [...new Set(rows.flatMap((row) => row.subsystems))].sort(), costing, isSample };
}

export const burdenData = new KeptData({ version: costVersion, load });

export function rowsMatching(rows: BurdenRow[], filter: BurdenFilter): BurdenRow[] {
  return postedWithin(rows, filter.from ?? null, filter.to ? new Date(+filter.to + DAY_MS) : null).filter(
    (row) =>
      (!filter.subsystem || row.subsystems.includes(filter.subsystem)) &&
      (!filter.fate || row.fate === filter.fate) &&
      (filter.aiDisclosed === undefined || row.aiDisclosed === filter.aiDisclosed) &&
      (!filter.queued || row.queueAge !== null),
  );
}
