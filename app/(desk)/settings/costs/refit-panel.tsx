import type { ReactNode } from "react";
import { ApiButton } from "@/components/api/api-form";
import { Facts, Panel } from "@/components/ui/page";
import { formatHours } from "@/lib/cost/duration";
import { describeFormula, MIN_SAMPLES_TO_REFIT } from "@/lib/cost/estimate";
import { formatShare } from "@/lib/cost/statistics";
import type { CostSettings } from "@/lib/services/costs/cost-settings";
import type { Refit } from "@/lib/services/costs/refit";
import { countOf } from "@/lib/text/count";

const TITLE = "Fit the estimate to logged minutes";

export function RefitPanel({
  refit: { stated, fitted, people },
  settings,
}: {
  refit: Refit;
  settings: CostSettings;
}): ReactNode {
  if (!fitted) {
    const needs = `This needs ${MIN_SAMPLES_TO_REFIT} reviews that have both a person's logged minutes and their own mail; there ${stated.samples === 1 ? "is" : "are"} ${stated.samples}. People name their mail addresses under Account.`;
    return <Panel title={TITLE} description={needs} />;
  }
  const accept = (
    <ApiButton
      route="PUT /settings/costs"
      input={{ ...settings, ...fitted.formula }}
      done="The fitted rates are in use."
    >
      Use the fitted rates
    </ApiButton>
  );
  return (
    <Panel
      title={TITLE}
      description={`From ${countOf(stated.samples, "review")} by ${countOf(people, "person", "people")}, whose pace would then stand for everyone's.`}
      actions={accept}
    >
      <Facts
        facts={[
          ["Fitted rates", describeFormula(fitted.formula)],
          [
            "All estimated time",
            `${formatHours(stated.estimatedMinutes)} now, ${formatHours(fitted.estimatedMinutes)} then`,
          ],
          [
            "Median error on those reviews",
            `${formatShare(stated.medianError)} now, ${formatShare(fitted.medianError)} then`,
          ],
        ]}
      />
    </Panel>
  );
}
