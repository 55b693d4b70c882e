import type { Reason } from "@/lib/suggestions/reasons";

const NOTABLE_CHANGE = 0.03;

/** `rankerProbability` is null on a suggestion that the encoder had no part in. */
type Scores = { probability: number | null; rankerProbability: number | null };

export function encoderReasons(suggestion: Scores): Reason[] {
  const { probability, rankerProbability } = suggestion;
  if (probability === null || rankerProbability === null) return [];
  if (Math.abs(probability - rankerProbability) < NOTABLE_CHANGE) return [];
  const supports = probability > rankerProbability;
  const without = `${Math.round(100 * rankerProbability)}% without it`;
  return [{ supports, text: `the encoder finds their traces ${supports ? "alike" : "unlike"} (${without})` }];
}
