import { FIELDS } from "./fields";
import { PATH_FRAMES, type Profile } from "./profile";

/** What to find matches for, with `TokenIndex.localRarity` for its terms. */
export type Query = { profile: Profile; rarity: Float32Array };

const BUCKETS = 8192;

/** Measures what a query shares with one candidate after another, for many pairs of fields in one pass. */
export class Overlap {
  /** The results of the last `measure`, one for each pair of fields. The cosine is NaN when a side is empty. */
  readonly cosine: Float64Array;
  /** The sum of the squared rarities of the shared terms. */
  readonly rarity: Float64Array;
  readonly rarest: Float64Array;
  /** The share of the candidate's field that the query holds too. */
  readonly returned: Float64Array;
  readonly count: Float64Array;

  // The query's terms as a chained hash table. Places count from 1, so that 0 ends a chain.
  private readonly firstInBucket = new Uint16Array(BUCKETS);
  private readonly nextInBucket: Uint16Array;
  private readonly fieldOfTerm: Uint8Array;
  private readonly pairOfFields = new Int8Array(FIELDS.length ** 2).fill(-1);

  constructor(
    private readonly query: Query,
    private readonly pairs: [queryField: number, candidateField: number][],
  ) {
    this.cosine = new Float64Array(pairs.length);
    this.rarity = new Float64Array(pairs.length);
    this.rarest = new Float64Array(pairs.length);
    this.returned = new Float64Array(pairs.length);
    this.count = new Float64Array(pairs.length);
    pairs.forEach(([ours, theirs], pair) => {
      this.pairOfFields[theirs * FIELDS.length + ours] = pair;
    });
    const { terms, starts } = query.profile;
    this.fieldOfTerm = new Uint8Array(terms.length);
    for (let field = 0; field < FIELDS.length; field++) this.fieldOfTerm.fill(field, starts[field], starts[field + 1]);
    this.nextInBucket = new Uint16Array(terms.length);
    terms.forEach((term, at) => {
      this.nextInBucket[at] = this.firstInBucket[term % BUCKETS] as number;
      this.firstInBucket[term % BUCKETS] = at + 1;
    });
  }

  measure({ terms, weights, starts }: Profile): void {
    const { cosine, rarity, rarest, returned, count, firstInBucket, nextInBucket, fieldOfTerm, pairOfFields } = this;
    const { terms: ourTerms, weights: ourWeights, starts: ourStarts } = this.query.profile;
    const ourRarity = this.query.rarity;
    for (let pair = 0; pair < cosine.length; pair++) {
      const fields = this.pairs[pair] as [number, number];
      const isEmpty = ourStarts[fields[0]] === ourStarts[fields[0] + 1] || starts[fields[1]] === starts[fields[1] + 1];
      cosine[pair] = rarity[pair] = rarest[pair] = returned[pair] = count[pair] = isEmpty ? Number.NaN : 0;
    }
    for (let field = 0, theirs = 0; field < FIELDS.length; field++) {
      const pairsStart = field * FIELDS.length;
      for (const end = starts[field + 1] as number; theirs < end; theirs++) {
        const term = terms[theirs] as number;
        let ours = (firstInBucket[term & (BUCKETS - 1)] as number) - 1;
        for (; ours >= 0; ours = (nextInBucket[ours] as number) - 1) {
          const pair = pairOfFields[pairsStart + (fieldOfTerm[ours] as number)] as number;
          if (pair < 0 || ourTerms[ours] !== term) continue;
          const termRarity = ourRarity[ours] as number;
          cosine[pair] = (cosine[pair] as number) + (ourWeights[ours] as number) * (weights[theirs] as number);
          rarity[pair] = (rarity[pair] as number) + termRarity * termRarity;
          returned[pair] = (returned[pair] as number) + (weights[theirs] as number) ** 2;
          count[pair] = (count[pair] as number) + 1;
          if (termRarity > (rarest[pair] as number)) rarest[pair] = termRarity;
        }
      }
    }
  }
}

/** Reused, because a replay aligns millions of stacks. */
const bestUpTo = new Float64Array(PATH_FRAMES + 1);

/**
 * `share` is the heaviest run of frames that both stacks hold in the same order, as a share of both stacks' weight.
 * `depth` is how far down they first meet.
 */
export function alignPaths(a: Profile, b: Profile): { share: number; depth: number } {
  const ours = a.path;
  const theirs = b.path;
  let total = ours.length && theirs.length ? 0 : Number.NaN;
  let depth = Number.NaN;
  for (let j = 0; j < theirs.length; j++) {
    total += b.pathWeights[j] as number;
    bestUpTo[j + 1] = 0;
  }
  for (let i = 0; i < ours.length; i++) {
    total += a.pathWeights[i] as number;
    // A path names each function once, so a frame has one match at most.
    const frame = ours[i];
    let j = 0;
    while (j < theirs.length && theirs[j] !== frame) j++;
    if (j === theirs.length) continue;
    if (Number.isNaN(depth)) depth = i + j;
    const matched = (bestUpTo[j] as number) + (a.pathWeights[i] as number) + (b.pathWeights[j] as number);
    for (let k = j + 1; k <= theirs.length && (bestUpTo[k] as number) < matched; k++) bestUpTo[k] = matched;
  }
  return { share: (bestUpTo[theirs.length] as number) / total, depth };
}
