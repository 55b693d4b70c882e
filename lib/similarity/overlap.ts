import { PATH_FRAMES, type Profile } from "./profile";

/** A crash to find duplicates of, with `TokenIndex.localRarity` for its terms. */
export type Query = { profile: Profile; rarity: Float32Array };

/** The last comparison's results. Reused, because a replay makes millions of comparisons. */
export const shared = { cosine: 0, rarity: 0, rarest: 0 };

/** Fills `shared`. Returns false when either side has nothing in its field. */
export function compareFields({ profile: a, rarity }: Query, fieldA: number, b: Profile, fieldB: number): boolean {
  let i = a.starts[fieldA] as number;
  let j = b.starts[fieldB] as number;
  const endA = a.starts[fieldA + 1] as number;
  const endB = b.starts[fieldB + 1] as number;
  if (i === endA || j === endB) return false;
  const [termsA, termsB] = [a.terms, b.terms];
  let cosine = 0;
  let total = 0;
  let rarest = 0;
  while (i < endA && j < endB) {
    const termA = termsA[i] as number;
    const termB = termsB[j] as number;
    if (termA === termB) {
      const termRarity = rarity[i] as number;
      cosine += (a.weights[i] as number) * (b.weights[j] as number);
      total += termRarity * termRarity;
      if (termRarity > rarest) rarest = termRarity;
    }
    i += +(termA <= termB);
    j += +(termB <= termA);
  }
  shared.cosine = cosine;
  shared.rarity = total;
  shared.rarest = rarest;
  return true;
}

const alignmentRow = new Float32Array(PATH_FRAMES + 1);

/** The heaviest run of frames that both stacks hold in the same order, as a share of both stacks' weight. */
export function alignPaths(a: Profile, b: Profile): number {
  if (a.path.length === 0 || b.path.length === 0) return Number.NaN;
  alignmentRow.fill(0, 0, b.path.length + 1);
  let total = 0;
  for (const weight of b.pathWeights) total += weight;
  for (let i = 0; i < a.path.length; i++) {
    total += a.pathWeights[i] as number;
    // A path names each function once, so a frame has one match at most.
    const j = b.path.indexOf(a.path[i] as number);
    if (j < 0) continue;
    const matched = (alignmentRow[j] as number) + (a.pathWeights[i] as number) + (b.pathWeights[j] as number);
    for (let k = j + 1; k <= b.path.length && (alignmentRow[k] as number) < matched; k++) alignmentRow[k] = matched;
  }
  return (alignmentRow[b.path.length] as number) / total;
}

/** How far down the two stacks first meet. */
export function firstSharedDepth(a: Profile, b: Profile): number {
  for (let i = 0; i < a.path.length; i++) {
    const j = b.path.indexOf(a.path[i] as number);
    if (j >= 0) return i + j;
  }
  return Number.NaN;
}
