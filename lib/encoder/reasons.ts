import type { Reason } from "@/lib/similarity/reasons";

const NOTABLE_CHANGE = 0.03;

/** `rankerProbability` is null on a suggestion that the encoder had no part in. */
export function encoderReasons(suggestion: { probability: number; rankerProbability: number | null }): Reason[] {
  const { probability, rankerProbability } = suggestion;
  if (rankerProbability === null || Math.abs(probability - rankerProbability) < NOTABLE_CHANGE) return [];
  const supports = probability > rankerProbability;
  const without = `${Math.round(100 * rankerProbability)}% without it`;
  return [{ supports, text: `the encoder finds their traces ${supports ? "alike" : "unlike"} (${without})` }];
}
