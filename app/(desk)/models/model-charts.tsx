import type { ReactNode } from "react";
import { BarChart } from "@/components/charts/bar-chart";
import { moneyToNumber } from "@/lib/cost/money";
import type { CostSummary } from "@/lib/services/candidates/candidate-cost";
import type { ModelResults } from "@/lib/services/candidates/model-results";
import { countOf } from "@/lib/text/count";

const MAX_CHARTED_MODELS = 12;

export function modelHref(model: string): string {
  return `/models?${new URLSearchParams({ model })}#candidates`;
}

function share(part: number, whole: number): number | null {
  return whole > 0 ? (100 * part) / whole : null;
}

/** A sum with unpriced parts would draw a bar that is too short. */
function wholeMoney(cost: CostSummary | undefined): number | null {
  return cost?.fullyPriced && cost.moneyMicros !== null ? moneyToNumber(cost.moneyMicros) : null;
}

export function ModelCharts({ models, currency }: ModelResults): ReactNode {
  const total = (field: "candidates" | "merged"): number => models.reduce((sum, model) => sum + model[field], 0);
  const anyEstimated = (side: "generation" | "review"): boolean =>
    models.some((model) => model[side].bases.includes("estimated"));
  const shared = { category: "Model", maxRows: MAX_CHARTED_MODELS, rowsHref: "/models#candidates" };
  return (
    <div className="flex flex-col gap-4">
      <BarChart
        {...shared}
        title="How candidates fared"
        description="A stopped crash is the easiest bar to clear, and a merge the hardest."
        unit="%"
        sample={countOf(total("candidates"), "candidate")}
        series={[
          { key: "stopped", label: "Crash stopped, of tested" },
          { key: "plausible", label: "Plausible, of judged" },
          { key: "merged", label: "Merged, of all" },
        ].filter(
          ({ key }) =>
            key === "merged" || models.some((model) => (key === "stopped" ? model.tested : model.judged) > 0),
        )}
        rows={models.map(({ model, candidates, stopped, tested, plausible, judged, merged }) => ({
          label: model,
          href: modelHref(model),
          count: candidates,
          values: {
            stopped: share(stopped, tested),
            plausible: share(plausible, judged),
            merged: share(merged, candidates),
          },
        }))}
      />
      <BarChart
        {...shared}
        title="Cost per merged fix"
        description="All that was logged for a model, failures included, over its merged fixes."
        unit={currency}
        sample={countOf(total("merged"), "merged fix", "merged fixes")}
        empty="This needs a merged candidate with logged costs, and model prices and an hourly rate under Settings."
        series={[
          { key: "generation", label: "Generation", estimated: anyEstimated("generation") },
          { key: "review", label: "Review", estimated: anyEstimated("review") },
        ]}
        rows={models.map(({ model, merged, perMergedFix }) => ({
          label: model,
          href: modelHref(model),
          count: merged,
          values: { generation: wholeMoney(perMergedFix?.generation), review: wholeMoney(perMergedFix?.review) },
        }))}
      />
    </div>
  );
}
