/** Powers of ten, by their exponents. */
export type Decades = { from: number; to: number };

/** The decades that hold the values, and at least two. Anything under `least` stands at the axis' start. */
export function decadesOf(values: number[], least: number): Decades {
  const exponents = values.map((value) => Math.log10(Math.max(value, least)));
  const from = Math.floor(Math.min(...exponents));
  return { from, to: Math.max(Math.ceil(Math.max(...exponents)), from + 2) };
}

/** From 0 at the axis' start to 1 at its end. */
export function positionOf(value: number, { from, to }: Decades): number {
  return Math.min(1, Math.max(0, (Math.log10(value) - from) / (to - from)));
}

export function ticksOf({ from, to }: Decades): number[] {
  return Array.from({ length: to - from + 1 }, (_, step) => 10 ** (from + step));
}
