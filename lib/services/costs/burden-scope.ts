import { z } from "zod";
import { FATES, type Fate } from "@/lib/cost/burden";
import { burdenParts } from "@/lib/cost/burden-parts";
import type { Costing } from "@/lib/cost/series-cost";
import type { Database, Queryable } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import type { BurdenScope } from "@/lib/db/queries/burden";
import { outdatedSeries, replaceParts } from "@/lib/db/queries/burden-parts";
import { wholeDatabase } from "@/lib/db/visibility/scoped-database";
import { dateField, flagField, listField } from "@/lib/services/fields";
import { readSetting, type Setting, writeSetting } from "@/lib/services/settings";
import { mapInTurns } from "@/lib/services/take-turns";
import { DAY_MS } from "@/lib/text/dates";
import { loadCosting, loadHistories, showsSample } from "./load-history";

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

/** The version of the data that the stored parts are known to be up to. */
const PARTS_VERSION: Setting<string> = { key: "burdenPartsVersion", schema: z.string(), fallback: "" };
const SERIES_AT_ONCE = 5000;

/** Returns whether that was all. */
async function renewSomeParts(tx: Queryable, version: string): Promise<boolean> {
  const [outdated, costing] = await Promise.all([outdatedSeries(tx, SERIES_AT_ONCE), loadCosting(tx)]);
  const series = new Map(outdated.map((one) => [one.seriesId, one]));
  const parts = await mapInTurns(await loadHistories(tx, [...series.keys()]), (history) =>
    burdenParts(history, costing).map((part) => ({ ...part, ...series.get(history.id) })),
  );
  if (series.size > 0) await replaceParts(tx, [...series.keys()], parts.flat());
  if (outdated.length < SERIES_AT_ONCE) await writeSetting(tx, PARTS_VERSION, version);
  return outdated.length < SERIES_AT_ONCE;
}

const endOf = (day: Date): Date => new Date(+day + DAY_MS);

/** Brings the stored parts up to this version of the data, and says which of them the filter means. */
export async function scopeOf(
  db: Database,
  { to, queuedOn, ...filter }: BurdenFilter,
  version: string,
): Promise<{ scope: BurdenScope; costing: Costing }> {
  const [stored, isSample, costing] = await Promise.all([
    readSetting(db, PARTS_VERSION),
    showsSample(db),
    loadCosting(db),
  ]);
  for (let isDone = stored === version; !isDone; ) {
    isDone = await exclusively(wholeDatabase(db), "burden", (tx) => renewSomeParts(tx, version));
  }
  const { asOf } = costing;
  const queuedAt = queuedOn && new Date(Math.min(+endOf(queuedOn), +asOf));
  return { costing, scope: { ...filter, isSample, asOf, queuedAt, until: to && endOf(to) } };
}
