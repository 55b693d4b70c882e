import { unique } from "@/lib/collections";
import { type Basis, effortOf, peoplesMinutes, type Rates, type Side, totalMoney } from "@/lib/cost/ledger";
import { sumKnown } from "@/lib/cost/statistics";
import type { CostEntry } from "@/lib/db/client";
import { readAssistant } from "@/lib/series/disclosure";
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

type Disclosing = { submission: { model: string | null } | null; aiDisclosures: string[]; costEntries: CostEntry[] };

/** The model that a posting's sender, trailers or generation cost name. It is never guessed. */
export function disclosedModel({ submission, aiDisclosures, costEntries }: Disclosing): string | null {
  const named = [
    submission?.model,
    ...aiDisclosures.map((value) => readAssistant(value).model),
    ...costEntries.filter(({ side }) => side === "generation").map(({ model }) => model),
  ];
  return named.find(Boolean) ?? null;
}
