import { median } from "@/lib/cost/statistics";
import type { REVEAL_FACTORS } from "./reveal";

export const SPANS = ["toFind", "toFix", "d1", "d2"] as const;
export type Span = (typeof SPANS)[number];

type Factor = keyof typeof REVEAL_FACTORS;

/** One cluster. The spans are in days; `firstSeenAt` is in milliseconds since 1970. */
export type ClusterSpans = Record<Span, number | null> & {
  id: number;
  subsystems: string[];
  firstSeenAt: number;
  factor: Factor | null;
};

/** In both, a null subsystem is the total, in which each cluster counts once. */
export type SpanSummary = { subsystem: string | null; span: Span; median: number; count: number };
export type FactorCount = { subsystem: string | null; factor: Factor; count: number };

function bySubsystem<Value>(
  clusters: ClusterSpans[],
  valueIn: (cluster: ClusterSpans) => Value | null,
): [string | null, Value[]][] {
  const groups = new Map<string | null, Value[]>();
  const add = (subsystem: string | null, value: Value): unknown =>
    groups.get(subsystem)?.push(value) ?? groups.set(subsystem, [value]);
  for (const cluster of clusters) {
    const value = valueIn(cluster);
    if (value === null) continue;
    add(null, value);
    for (const subsystem of cluster.subsystems) add(subsystem, value);
  }
  return [...groups];
}

export function spanSummaries(clusters: ClusterSpans[]): SpanSummary[] {
  return SPANS.flatMap((span) =>
    bySubsystem(clusters, (cluster) => cluster[span]).map(([subsystem, days]) => {
      return { subsystem, span, median: median(days) ?? 0, count: days.length };
    }),
  );
}

export function factorCounts(clusters: ClusterSpans[]): FactorCount[] {
  return bySubsystem(clusters, (cluster) => cluster.factor).flatMap(([subsystem, factors]) =>
    [...new Set(factors)].map((factor) => ({
      subsystem,
      factor,
      count: factors.filter((one) => one === factor).length,
    })),
  );
}

/** The clusters for which that span is known. */
export function longestFirst(clusters: ClusterSpans[], span: Span): ClusterSpans[] {
  return clusters.filter((one) => one[span] !== null).sort((a, b) => (b[span] ?? 0) - (a[span] ?? 0) || a.id - b.id);
}
