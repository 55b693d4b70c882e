/** A distribution in brief. The figures are null when `count` is 0. */
export type Spread = {
  count: number;
  median: number | null;
  lowerQuartile: number | null;
  upperQuartile: number | null;
};

/** Interpolates between neighbours, as spreadsheets and Postgres's percentile_cont do. Null for no values. */
export function quantile(values: readonly number[], fraction: number): number | null {
  return quantileOfSorted(Float64Array.from(values).sort(), fraction);
}

function quantileOfSorted(sorted: Float64Array, fraction: number): number | null {
  const position = (sorted.length - 1) * fraction;
  const [below, above] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  if (below === undefined || above === undefined) return null;
  return below + (above - below) * (position - Math.floor(position));
}

export function median(values: readonly number[]): number | null {
  return quantile(values, 0.5);
}

/** Unknown values are left out, and are not counted in the sample size. */
export function spread(values: readonly (number | null)[]): Spread {
  const known = new Float64Array(values.filter((value) => value !== null)).sort();
  return {
    count: known.length,
    median: quantileOfSorted(known, 0.5),
    lowerQuartile: quantileOfSorted(known, 0.25),
    upperQuartile: quantileOfSorted(known, 0.75),
  };
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** The sum of what is known; null when nothing is. */
export function sumKnown(values: readonly (number | null)[]): number | null {
  return values.reduce(addKnown, null);
}

export function addKnown(a: number | null, b: number | null): number | null {
  return a === null ? b : a + (b ?? 0);
}

/** Null when either side is unknown or there is nothing to divide by. */
export function share(part: number | null, whole: number | null): number | null {
  return part === null || !whole ? null : part / whole;
}

export function inPercent(fraction: number | null): number | null {
  return fraction === null ? null : fraction * 100;
}

/** 0.225 reads "22.5%". */
export function formatShare(fraction: number | null): string {
  return fraction === null ? "unknown" : `${Math.round(fraction * 1000) / 10}%`;
}
