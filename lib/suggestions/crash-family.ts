import { classifyTitle } from "@/lib/crash/classify-title";
import type { CrashType } from "@/lib/crash/crash-types";

/** Crash types that one root cause tends to show as. A dangling pointer faults in many ways, but rarely leaks. */
const FAMILIES: { types: CrashType[]; said: RegExp }[] = [
  {
    types: ["use-after-free", "invalid-free", "refcount", "object-debug", "list-corruption"],
    said: /use.after.free|\buaf\b|double.free|dangling|already (?:been )?freed|after (?:it is|being) freed|refcount|list corruption/i,
  },
  {
    types: ["out-of-bounds"],
    said: /out.of.bounds?|\boob\b|overflow|overrun|over-?read|bounds? check|off.by.one|beyond|past the end/i,
  },
  {
    types: ["page-fault", "protection-fault", "null-dereference", "invalid-access"],
    said: /\bnull\b|\bgpf\b|protection fault|page fault|paging request|invalid (?:pointer|address)/i,
  },
  {
    types: ["memory-corruption", "stack-overflow", "locking", "panic"],
    said: /corrupt|stack overflow|recursion|unlock|unbalanced|non-static key|panic/i,
  },
  { types: ["warning", "kernel-bug", "rust-panic"], said: /\bwarn|\bbug_on|kernel bug|assert/i },
  { types: ["undefined-behaviour", "trap"], said: /ubsan|shift|divi(?:de|sion)|undefined behavio/i },
  { types: ["deadlock"], said: /dead.?lock|lockdep|circular|lock (?:order|inversion)|\babba\b|recursive lock/i },
  { types: ["atomic-sleep", "rcu-usage"], said: /atomic context|sleep|\brcu/i },
  {
    types: ["hung-task", "reference-leak"],
    said: /\bhung\b|\bhangs?\b|forever|stuck|waiting for|ref(?:count|erence) leak/i,
  },
  { types: ["lockup", "rcu-stall"], said: /lockup|stall|(?:infinite|endless) loop/i },
  { types: ["uninit-value", "info-leak"], said: /uninit|not initiali[sz]ed|info(?:rmation)?.?leak|kmsan/i },
  { types: ["data-race"], said: /data.race|kcsan|(?:read|write)_once|annotate/i },
  { types: ["memory-leak"], said: /mem(?:ory)?.?leak|\bleak/i },
];

/** The first four are all ways to notice damaged memory. */
export const MEMORY_FAMILIES = 4;

/** The title decides, because a bug may have no report. A type in no family gets one past the last. */
export function familyOf(title: string): number {
  const { type } = classifyTitle(title);
  const family = FAMILIES.findIndex(({ types }) => types.includes(type));
  return family < 0 ? FAMILIES.length : family;
}

/** The families that a description speaks of. */
export function familiesSaidIn(text: string): number[] {
  return FAMILIES.flatMap(({ said }, family) => (said.test(text) ? [family] : []));
}
