import type { ReactNode } from "react";
import { formatMinutes } from "@/lib/cost/duration";
import { formatMoney } from "@/lib/cost/money";
import type { CostSummary } from "@/lib/services/candidates/candidate-cost";
import { countOf } from "@/lib/text/count";

/** "6,600 tokens, $0.03 (measured)". What has no price says so, and never looks free. */
export function CostText({ cost, currency }: { cost: CostSummary; currency: string }): ReactNode {
  const { tokens, minutes, moneyMicros, fullyPriced, bases } = cost;
  const amounts = [
    tokens !== null && countOf(tokens, "token"),
    minutes !== null && formatMinutes(minutes),
    moneyMicros !== null && `${fullyPriced ? "" : "over "}${formatMoney(moneyMicros, currency)}`,
  ].filter(Boolean);
  if (amounts.length === 0) return <span className="text-muted">unknown</span>;
  return (
    <span className={bases.includes("estimated") ? "italic" : undefined}>
      {amounts.join(", ")}{" "}
      <span className="text-muted text-xs">
        ({[...bases, ...(moneyMicros === null ? ["no price set"] : [])].join(", ")})
      </span>
    </span>
  );
}
