import { z } from "zod";
import {
  type BurdenRow,
  burdenRow,
  FATES,
  type Fate,
  postedWithin,
  queuedAt,
  withinSubsystems,
} from "@/lib/cost/burden-row";
import type { Queryable } from "@/lib/db/client";
import { costVersion } from "@/lib/db/queries/data-version";
import { dateField, flagField, listField } from "@/lib/services/fields";
import { KeptData } from "@/lib/services/kept-reports";
import { DAY_MS } from "@/lib/text/dates";
import { type LoadedCosting, loadCosting, loadHistories, showsSample } from "./load-history";

export const burdenFilterSchema = z.object({
  subsystem: listField(z.string().toLowerCase().max(60))
    .optional()
    .describe("One or several. Each series counts with its share in them."),
  from: dateField.optional().describe("Versions posted on or after this day."),
  to: dateField.optional().describe("Versions posted on or before this day."),
  fate: z.enum(Object.keys(FATES) as Fate[]).optional(),
  aiDisclosed: flagField.optional(),
  queued: flagField.optional().describe("Only series that wait for a reviewer."),
  queuedOn: dateField.optional().describe("Only series that waited for a first review when this day ended."),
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

/** What a page needs to choose its first filter. */
export const burdenExtent = burdenData.report(({ allSubsystems, costing }, _: null) => ({
  allSubsystems,
  asOf: costing.asOf,
}));

const endOf = (day: Date): Date => new Date(+day + DAY_MS);

export function rowsMatching({ rows, costing }: BurdenData, filter: BurdenFilter): BurdenRow[] {
  const { subsystem, from, to, fate, aiDisclosed, queued, queuedOn } = filter;
  const posted = postedWithin(rows, from ?? null, to ? endOf(to) : null).filter(
    (row) =>
      (!fate || row.fate === fate) &&
      (aiDisclosed === undefined || row.aiDisclosed === aiDisclosed) &&
      (!queued || row.queueAge !== null),
  );
  const shared = subsystem?.length ? withinSubsystems(posted, subsystem, costing) : posted;
  return queuedOn ? queuedAt(shared, new Date(Math.min(+endOf(queuedOn), +costing.asOf))) : shared;
}
