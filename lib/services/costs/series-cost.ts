import { checkFormula, type FormulaInUse } from "@/lib/cost/estimate";
import { costOfSeries, type SeriesCost, type VersionCost } from "@/lib/cost/series-cost";
import type { Queryable } from "@/lib/db/client";
import { read } from "@/lib/db/read";
import { orNotFound } from "@/lib/errors";
import { type ListedEntry, listEntries } from "./ledger-entries";
import { loadCosting, loadHistories, loadLoggedSamples } from "./load-history";

export type SeriesCostView = Omit<SeriesCost, "versions"> & {
  versions: Omit<VersionCost, "entries" | "patches">[];
  entries: ListedEntry[];
  currency: string;
  estimate: FormulaInUse;
  asOf: Date;
};

export async function seriesIdOf(db: Queryable, anyPostingId: number): Promise<number> {
  const [posting] = await read<{ seriesId: number }>(db)`SELECT "seriesId" FROM "Posting" WHERE id = ${anyPostingId}`;
  return orNotFound(posting, "That series").seriesId;
}

export async function seriesCost(db: Queryable, anyPostingId: number): Promise<SeriesCostView> {
  const seriesId = await seriesIdOf(db, anyPostingId);
  const [costing, [history], entries, samples] = await Promise.all([
    loadCosting(db),
    loadHistories(db, [seriesId]),
    listEntries(db, { posting: { seriesId } }),
    loadLoggedSamples(db),
  ]);
  const cost = costOfSeries(orNotFound(history, "That series"), costing);
  const { currency, formula, asOf } = costing;
  // A version's own entries hold an estimate for each named reviewer, which is nobody's business.
  const versions = cost.versions.map(({ entries: _entries, patches: _patches, ...version }) => version);
  return { ...cost, versions, entries, currency, estimate: checkFormula(formula, samples), asOf };
}
