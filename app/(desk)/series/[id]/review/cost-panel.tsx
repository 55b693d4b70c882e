import type { ReactNode } from "react";
import { EstimateNote } from "@/components/estimate-note";
import { Notice } from "@/components/ui/page";
import { formatDays, formatMinutes } from "@/lib/cost/duration";
import { daysOnEachSide } from "@/lib/cost/elapsed";
import { formatWorth, loggedMinutes, totalMinutes } from "@/lib/cost/ledger";
import { formatRatio } from "@/lib/cost/series-cost";
import { sum } from "@/lib/cost/statistics";
import { type SeriesCostView, seriesCost } from "@/lib/services/costs/series-cost";
import { countOf } from "@/lib/text/count";
import type { SectionProps } from "../section";
import { CostChart, VersionTable } from "./cost-charts";
import { CostLedger } from "./cost-ledger";

function reviewInWords({ review }: SeriesCostView): string {
  const [minutes, logged] = [totalMinutes(review), loggedMinutes(review)];
  if (minutes === null) return "no review that is known";
  if (review.minutes.estimated === null) return `${formatMinutes(minutes)} of review`;
  return `${formatMinutes(minutes)} of review (${logged === null ? "" : `${formatMinutes(logged)} logged, the rest `}estimated from the mail)`;
}

function comparisonOf(cost: SeriesCostView): string {
  const { generation, review, versions, timeRatio, moneyRatio, currency } = cost;
  const money =
    moneyRatio &&
    `; in money, ${formatWorth(generation, currency)} against ${formatWorth(review, currency)}, or ${formatRatio(moneyRatio)}`;
  const writing = totalMinutes(generation);
  if (writing !== null) {
    return `${formatMinutes(writing)} of writing took ${reviewInWords(cost)}${timeRatio ? `: ${formatRatio(timeRatio)}` : ""}${money ?? ""}.`;
  }
  const { turnaroundDays, reviewDays } = daysOnEachSide(versions);
  const lines = countOf(sum(versions.map((version) => version.lines)), "changed line");
  const days =
    turnaroundDays !== null &&
    reviewDays !== null &&
    `, and spent ${formatDays(turnaroundDays)} being reworked against ${formatDays(reviewDays)} in review`;
  return `${lines} in ${countOf(versions.length, "version")} took ${reviewInWords(cost)}${days || ""}${money ?? ""}.`;
}

export async function CostPanel({ viewer: { db, actor }, seriesId, postingId }: SectionProps): Promise<ReactNode> {
  const cost = await seriesCost(db, seriesId);
  const { generation, review, currency } = cost;
  const leftOut = [generation, review].flatMap(({ unpricedModels, otherCurrencies }) => [
    ...unpricedModels.map((model) => `the tokens of ${model}`),
    ...otherCurrencies.map((other) => `bills in ${other}`),
  ]);
  return (
    <section id="cost" aria-label="Cost" className="flex flex-col gap-3">
      <p className="text-base">{comparisonOf(cost)}</p>
      <CostChart cost={cost} />
      <VersionTable cost={cost} />
      {leftOut.length > 0 && (
        <Notice>
          The money leaves out {[...new Set(leftOut)].join(" and ")}, which have no price in {currency}. An admin sets
          prices under Settings, Rates.
        </Notice>
      )}
      <CostLedger cost={cost} actor={actor} postingId={postingId} />
      {review.minutes.estimated !== null && <EstimateNote estimate={cost.estimate} />}
    </section>
  );
}
