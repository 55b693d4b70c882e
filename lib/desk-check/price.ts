import { quantile } from "@/lib/cost/statistics";

/** An earlier posting that was reviewed. `lines` are insertions plus deletions. */
export type Precedent = { seriesId: number | string; lines: number };

export type Range = { low: number; high: number };

/** In the precedents' unit of effort. `likely` is meant to hold half of all outcomes, and `wide` four in five. */
export type Price = { typical: number; likely: Range; wide: Range };

export const MIN_PRECEDENTS = 8;
const MAX_PRECEDENTS = 25;
/** A posting eight times larger or smaller says nothing about this one, however few others there are. */
const MAX_SIZE_RATIO = 8;
/** Below this, size makes no difference: a review's fixed part outweighs it. */
const SMALL_LINES = 20;
/** Review mail still arrives for about this long, so younger postings are no precedents. */
export const SETTLING_DAYS = 14;

/** The sizes of the postings that may be precedents. */
export function comparableSizes(lines: number): Range {
  const size = lines + SMALL_LINES;
  return { low: size / MAX_SIZE_RATIO - SMALL_LINES, high: size * MAX_SIZE_RATIO - SMALL_LINES };
}

/** The nearest in size first, and one for each series, so that no long saga outweighs the rest. */
export function nearestPrecedents<P extends Precedent>(lines: number, history: P[]): P[] {
  const { low, high } = comparableSizes(lines);
  const nearestFirst = history
    .filter((precedent) => precedent.lines >= low && precedent.lines <= high)
    .map((precedent) => ({
      precedent,
      apart: Math.abs(Math.log((lines + SMALL_LINES) / (precedent.lines + SMALL_LINES))),
    }))
    .sort((a, b) => a.apart - b.apart);
  const bySeries = new Map<P["seriesId"], P>();
  for (const { precedent } of nearestFirst) {
    if (!bySeries.has(precedent.seriesId)) bySeries.set(precedent.seriesId, precedent);
  }
  return [...bySeries.values()].slice(0, MAX_PRECEDENTS);
}

/** The spread of what the precedents took; null when they are too few. */
export function priceFrom(efforts: number[]): Price | null {
  if (efforts.length < MIN_PRECEDENTS) return null;
  const at = (fraction: number): number => quantile(efforts, fraction) ?? 0;
  const holding = (share: number): Range => {
    // A new outcome falls below the k-th of n earlier ones k times in n + 1, so few precedents need wider quantiles.
    const tail = Math.max((((1 - share) / 2) * (efforts.length + 1) - 1) / (efforts.length - 1), 0);
    return { low: at(tail), high: at(1 - tail) };
  };
  return { typical: at(0.5), likely: holding(0.5), wide: holding(0.8) };
}
