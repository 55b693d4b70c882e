import { z } from "zod";
import type { Ranked } from "@/lib/suggestions/rank";
import { logistic } from "@/lib/suggestions/trees";

/** A logistic regression, fitted by training/encoder_combination.py. */
export const combinationSchema = z.object({
  bias: z.number(),
  /** Times the ranker's log-odds. */
  ranker: z.number(),
  /** Times the cosine of the two embeddings. */
  similarity: z.number(),
  /** Times how far that cosine lies below the best among the candidates. */
  shortfall: z.number(),
});

export type Combination = z.infer<typeof combinationSchema>;

const LEAST_PROBABILITY = 1e-6;

function logOdds(probability: number): number {
  const bounded = Math.min(Math.max(probability, LEAST_PROBABILITY), 1 - LEAST_PROBABILITY);
  return Math.log(bounded / (1 - bounded));
}

/** Scores the ranker's list again, best first. A bug that has no embedding keeps the ranker's probability. */
export function combine(
  ranked: Ranked[],
  similarityTo: (bug: number) => number | null,
  weights: Combination,
): Ranked[] {
  const compared = ranked.map((candidate) => ({ candidate, similarity: similarityTo(candidate.bug) }));
  const best = Math.max(...compared.map(({ similarity }) => similarity ?? -1));
  return compared
    .map(({ candidate, similarity }) => {
      if (similarity === null) return candidate;
      const score =
        weights.bias +
        weights.ranker * logOdds(candidate.probability) +
        weights.similarity * similarity +
        weights.shortfall * (best - similarity);
      return { ...candidate, probability: logistic(score) };
    })
    .sort((a, b) => b.probability - a.probability || b.bug - a.bug);
}
