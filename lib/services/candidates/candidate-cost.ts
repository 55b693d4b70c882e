import { disclosureOf } from "@/lib/candidate/fixing-patches";
import { unique } from "@/lib/collections";
import { type Basis, effortOf, peoplesMinutes, type Rates, type Side, totalMoney } from "@/lib/cost/ledger";
import { sumKnown } from "@/lib/cost/statistics";
import type { CostEntry } from "@/lib/db/client";
import { ledgerEntry } from "@/lib/services/costs/load-history";

/** One side of the ledger for a candidate or a model. Null is unknown. */
export type CostSummary = {
  tokens: number | null;
  /** People's time. */
  minutes: number | null;
  moneyMicros: bigint | null;
  /** False when some tokens or minutes have no price, so that the money is only a part. */
  fullyPriced: boolean;
  bases: Basis[];
};

export function summariseCost(rows: CostEntry[], side: Side, rates: Rates): CostSummary {
  const entries = rows.filter((row) => row.side === side).map(ledgerEntry);
  const effort = effortOf(entries, rates);
  return {
    tokens: effort.tokens,
    minutes: sumKnown(entries.map(peoplesMinutes)),
    moneyMicros: totalMoney(effort),
    fullyPriced: effort.fullyPriced,
    bases: unique(entries.map(({ basis }) => basis)),
  };
}

type Disclosing = { submission: { model: string | null } | null; costEntries: CostEntry[] };

/** What a posting's sender, its fixing patches' trailers or its generation cost say of AI use. Nothing is guessed. */
export function disclosedUse(
  { submission, costEntries }: Disclosing,
  patches: { commitMessage: string }[],
): { aiDisclosed: boolean; model: string | null } {
  const inTrailers = disclosureOf(patches);
  const paidFor = costEntries.find(({ side, model }) => side === "generation" && model)?.model;
  const model = submission?.model || inTrailers.model || paidFor || null;
  return { aiDisclosed: inTrailers.disclosed || model !== null, model };
}
