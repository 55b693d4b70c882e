import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";

type Props = { probability: number | null; basis?: string | null };

const SHARED_FIX_LABELS: Record<string, string> = { posted_fix: "Same patch", blanket_fix: "Blanket fix" };

/** Never 0% or 100%: the ranker is not that sure of anything. */
export function formatProbability(probability: number): string {
  return probability < 0.01 ? "<1%" : `${Math.min(99, Math.round(probability * 100))}%`;
}

/** How likely two reports or patches are to be about one bug, or the shared fix that suggests it. */
export function Likelihood({ probability, basis }: Props): ReactNode {
  const sharedFix = SHARED_FIX_LABELS[basis ?? ""];
  if (probability === null) return <Badge title="These have not been indexed yet">Not ranked</Badge>;
  const estimate = `Estimated from their texts and dates: ${formatProbability(probability)} likely to be about one bug`;
  return (
    <Badge tone={basis === "posted_fix" || probability >= 0.5 ? "accent" : "neutral"} title={estimate}>
      {sharedFix ?? <span className="tabular-nums">{formatProbability(probability)} likely</span>}
    </Badge>
  );
}
