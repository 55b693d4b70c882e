import type { LedgerEntry } from "./ledger";
import type { PatchSize } from "./series-history";
import { sum } from "./statistics";

export const NO_SUBSYSTEM = "(none)";

/** The part of an entry that falls on one subsystem. */
export type EntryShare = LedgerEntry & { subsystem: string };

/** How much of something fell on each patch, in any unit. Null, or a patch that is not here, stands for them all. */
export type PatchWeights = [patch: number | null, weight: number][];

function subsystemWeights(weights: PatchWeights, patches: PatchSize[]): Map<string, number> {
  const bySubsystem = new Map<string, number>();
  const given = weights.filter(([, weight]) => weight > 0);
  for (const [number, weight] of given.length > 0 ? given : [[null, 1] as const]) {
    const named = patches.find((patch) => patch.number === number);
    const covered = named ? [named] : patches;
    for (const { subsystem } of covered) {
      bySubsystem.set(subsystem, (bySubsystem.get(subsystem) ?? 0) + weight / covered.length);
    }
  }
  return bySubsystem.size > 0 ? bySubsystem : new Map([[NO_SUBSYSTEM, 1]]);
}

/** Shares an entry out among the subsystems of the patches that it was spent on. The shares add up to it. */
export function shareOut(entry: LedgerEntry, weights: PatchWeights, patches: PatchSize[]): EntryShare[] {
  const shares = [...subsystemWeights(weights, patches)];
  if (shares.length === 1) return shares.map(([subsystem]) => ({ ...entry, subsystem }));
  const total = sum(shares.map(([, weight]) => weight));
  let reached = 0;
  return shares.map(([subsystem, weight], index) => {
    const from = reached;
    reached = index === shares.length - 1 ? 1 : from + weight / total;
    // Rounding both ends loses no token and no millionth.
    const whole = (amount: number | null): number | null =>
      amount === null ? null : Math.round(amount * reached) - Math.round(amount * from);
    const { minutes, tokens, money } = entry;
    return {
      ...entry,
      subsystem,
      minutes: minutes === null ? null : minutes * (reached - from),
      tokens: { input: whole(tokens.input), output: whole(tokens.output), cached: whole(tokens.cached) },
      money: money === null ? null : BigInt(whole(Number(money)) ?? 0),
    };
  });
}
