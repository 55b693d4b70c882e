import type { ReactNode } from "react";
import { describeFormula, type FormulaInUse, MIN_SAMPLES_TO_REFIT } from "@/lib/cost/estimate";
import { formatShare } from "@/lib/cost/statistics";
import { countOf } from "@/lib/text/count";

/** Says how the estimates on a page were made, and how far to trust them. */
export function EstimateNote({
  estimate: { formula, refitted, samples, medianError },
}: {
  estimate: FormulaInUse;
}): ReactNode {
  const logged = `${countOf(samples, "version")} with both review mail and logged minutes`;
  return (
    <p className="text-muted text-xs">
      Hatching and ≈ mark estimates. Where no review minutes were logged, they are {describeFormula(formula)}.{" "}
      {refitted ? `These rates are fitted to ${logged}.` : "These rates are assumptions."}{" "}
      {medianError !== null &&
        `${refitted ? "There" : `On ${logged}`}, the median error is ${formatShare(medianError)}. `}
      {samples < MIN_SAMPLES_TO_REFIT &&
        `They can be fitted once ${MIN_SAMPLES_TO_REFIT} answered versions have logged minutes.`}
    </p>
  );
}
