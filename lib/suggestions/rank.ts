import { FEATURES } from "./features";
import type { Query } from "./overlap";
import { type PairingName, pairingOf } from "./pairings";
import { kindOf, type Profile } from "./profile";
import committed from "./ranker.model.json";
import { Forest, logistic, type Tree } from "./trees";

export type RankerModel = { version: string } & Record<PairingName, { features: string[]; trees: Tree[] }>;

/** `proposed` marks a candidate from another source than the index. It is always scored in full. */
export type Candidate = { bug: number; profile: Profile; proposed?: boolean };

export type Ranked = { bug: number; probability: number };

/** A few trees are enough to see that most of a shortlist is hopeless. */
const SCREENING_SHARE = 0.2;
const FINALISTS = 30;

const model = committed as unknown as RankerModel;
const forests: Partial<Record<PairingName, Forest>> = {};

/** Changes with every training run, so that stored profiles and suggestions can be computed again. */
export const MODEL_VERSION = model.version;

function trainedForest(pairing: PairingName): Forest {
  if (!forests[pairing] && model[pairing].features.join() !== FEATURES[pairing].names.join()) {
    throw new Error("The ranker's features have changed since it was trained. See training/README.md to train it.");
  }
  forests[pairing] ??= new Forest(model[pairing].trees);
  return forests[pairing];
}

/**
 * The candidates, all of one kind, that are likeliest to be about the query's bug, best first. The command line and the
 * server both rank here.
 */
export function rank(query: Query, candidates: Candidate[], otherTrees?: Forest): Ranked[] {
  if (!candidates[0]) return [];
  const pairing = pairingOf(kindOf(query.profile), kindOf(candidates[0].profile));
  const trees = otherTrees ?? trainedForest(pairing);
  const width = FEATURES[pairing].names.length;
  const rows = FEATURES[pairing].rowsOf(
    query,
    candidates.map(({ profile }) => profile),
  );
  const startsOf = (some: { row: number }[]): Int32Array => new Int32Array(some.map(({ row }) => row * width));
  const screening = Math.ceil(trees.size * SCREENING_SHARE);
  const all = candidates.map((candidate, row) => ({ candidate, row }));
  const screened = trees.scoreRows(rows, startsOf(all), 0, screening);
  const finalists = all
    .sort((a, b) => (screened[b.row] as number) - (screened[a.row] as number))
    .filter(({ candidate }, place) => place < FINALISTS || candidate.proposed);
  const rest = trees.scoreRows(rows, startsOf(finalists), screening);
  return finalists
    .map(({ candidate, row }, place) => ({
      bug: candidate.bug,
      probability: logistic((screened[row] as number) + (rest[place] as number)),
    }))
    .sort((a, b) => b.probability - a.probability || b.bug - a.bug);
}
