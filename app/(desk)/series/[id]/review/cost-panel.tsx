import type { ReactNode } from "react";
import { type KeyFigure, KeyFigures } from "@/components/charts/key-figures";
import { EstimateNote } from "@/components/estimate-note";
import { Notice } from "@/components/ui/page";
import { formatMinutes } from "@/lib/cost/duration";
import { BASES, type Effort, formatEffort, totalMinutes, totalMoney } from "@/lib/cost/ledger";
import { formatEstimatedMoney, formatMoney } from "@/lib/cost/money";
import { formatRatio, type Ratio } from "@/lib/cost/series-cost";
import { seriesCost } from "@/lib/services/costs/series-cost";
import { countOf } from "@/lib/text/count";
import type { SectionProps } from "../section";
import { CostCharts } from "./cost-charts";
import { CostLedger } from "./cost-ledger";

export async function CostPanel({ viewer: { db, actor }, seriesId, postingId }: SectionProps): Promise<ReactNode> {
  const cost = await seriesCost(db, seriesId);
  const { generation, review, currency, timeRatio, moneyRatio } = cost;
  const unpriced = [...new Set([...generation.unpricedModels, ...review.unpricedModels])];
  const figures = [
    sideFigure("Generation", generation, currency, "Nobody has said what writing it took"),
    sideFigure("Review", review, currency, "No minutes logged, and no reviewer has replied"),
    ratioFigure("Ratio in time", timeRatio, "Needs the time of both sides"),
    ratioFigure("Ratio in money", moneyRatio, "Needs both sides, with all time and tokens priced"),
  ];
  return (
    <section id="cost" aria-label="Cost" className="@container flex flex-col gap-3">
      <KeyFigures figures={figures} />
      {unpriced.length > 0 && (
        <Notice tone="warn">
          The tokens of {unpriced.join(", ")} have no price, so the money leaves them out. An admin sets prices under
          Settings, Rates.
        </Notice>
      )}
      <CostCharts cost={cost} />
      {review.minutes.estimated !== null && <EstimateNote estimate={cost.estimate} />}
      <CostLedger cost={cost} actor={actor} postingId={postingId} />
    </section>
  );
}

function sideFigure(label: string, effort: Effort, currency: string, whyUnknown: string): KeyFigure {
  const money = totalMoney(effort);
  const priced =
    money === null ? null : (effort.estimatedMoney === null ? formatMoney : formatEstimatedMoney)(money, currency);
  const tokens = effort.tokens === null ? null : countOf(effort.tokens, "token");
  const times = BASES.flatMap((basis) => {
    const minutes = effort.minutes[basis];
    return minutes === null ? [] : [minutes === totalMinutes(effort) ? basis : `${formatMinutes(minutes)} ${basis}`];
  });
  const [value, ...others] = [times.length > 0 ? formatEffort(effort) : null, priced, tokens].filter(Boolean);
  const note = [...(times.length > 0 ? times : ["time unknown"]), ...others].join(" · ");
  return value ? { label, value, note } : { label, value: "unknown", note: whyUnknown };
}

function ratioFigure(label: string, ratio: Ratio | null, whyNone: string): KeyFigure {
  if (!ratio) return { label, value: "no ratio", note: whyNone };
  const notes = [
    `Generation : review, ${ratio.estimated ? "partly estimated" : "as logged"}`,
    ratio.atMost && "a version's generation is unknown",
  ];
  return { label, value: formatRatio(ratio), note: notes.filter(Boolean).join("; ") };
}
