import { FEATURE_NAMES, featuresOf } from "./features";
import type { Query } from "./overlap";
import type { Profile } from "./profile";
import committed from "./ranker.model.json";
import { Forest, logistic, type Tree } from "./trees";

export type RankerModel = { version: string; features: string[]; trees: Tree[] };

/** `proposed` marks a candidate from another source than the index. It is always scored in full. */
export type Candidate = { bug: number; profile: Profile; proposed?: boolean };

export type Ranked = { bug: number; probability: number };

/** A few trees are enough to see that most of a shortlist is hopeless. */
const SCREENING_TREES = 60;
const FINALISTS = 30;

const model = committed as unknown as RankerModel;
let forest: Forest | undefined;

/** Changes with every training run, so that stored profiles and suggestions can be computed again. */
export const MODEL_VERSION = model.version;

function trainedForest(): Forest {
  if (model.features.join() !== FEATURE_NAMES.join()) {
    throw new Error("The ranker's features have changed since it was trained. See docs/duplicates.md to train it.");
  }
  forest ??= new Forest(model.trees);
  return forest;
}

/** The likeliest duplicates among the candidates, best first. The command line and the server both rank here. */
export function rank(query: Query, candidates: Candidate[], trees: Forest = trainedForest()): Ranked[] {
  const width = FEATURE_NAMES.length;
  const rows = featuresOf(
    query,
    candidates.map(({ profile }) => profile),
  );
  const startsOf = (some: { row: number }[]): Int32Array => new Int32Array(some.map(({ row }) => row * width));
  const screening = Math.min(SCREENING_TREES, trees.size);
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
