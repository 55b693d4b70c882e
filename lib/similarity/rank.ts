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
const SCREENING_TREES = 40;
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
  const screening = Math.min(SCREENING_TREES, trees.size);
  return candidates
    .map((candidate, row) => ({ candidate, row, screened: trees.score(rows, row * width, 0, screening) }))
    .sort((a, b) => b.screened - a.screened)
    .filter(({ candidate }, place) => place < FINALISTS || candidate.proposed)
    .map(({ candidate, row, screened }) => ({
      bug: candidate.bug,
      probability: logistic(screened + trees.score(rows, row * width, screening)),
    }))
    .sort((a, b) => b.probability - a.probability || b.bug - a.bug);
}
