import type { ReactNode } from "react";
import { describeFormula, type FormulaInUse } from "@/lib/cost/estimate";
import { formatShare } from "@/lib/cost/statistics";
import { countOf } from "@/lib/text/count";

/** Says how the estimates on a page were made, and how far to trust them. */
export function EstimateNote({ estimate: { formula, samples, medianError } }: { estimate: FormulaInUse }): ReactNode {
  return (
    <p className="text-muted text-xs">
      Where a reviewer logged no minutes, their time is taken as {describeFormula(formula)}.{" "}
      {medianError === null
        ? "No logged review has checked these rates yet."
        : `Against ${countOf(samples, "logged review")}, the median error is ${formatShare(medianError)}.`}
    </p>
  );
}
