const FILLER = new Set("a an and as at by for from in is it of on or that the this to when with".split(" "));

function words(text: string): Set<string> {
  return new Set((text.toLowerCase().match(/[\p{L}\d_]+/gu) ?? []).filter((word) => !FILLER.has(word)));
}

/** The cosine of two texts' word sets, from 0 to 1. */
export function wordOverlap(first: string, second: string): number {
  const [a, b] = [words(first), words(second)];
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared === 0 ? 0 : shared / Math.sqrt(a.size * b.size);
}
