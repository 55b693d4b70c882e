import { remembering } from "@/lib/text/remembering";
import { helperReason } from "./helpers";
import { matchesPattern, namePatterns } from "./name-patterns";
import { KIND_NOISE_TABLE, NOISE_TABLE, WELL_KNOWN_WAITS } from "./noise-table";

export type KindNoise = keyof typeof KIND_NOISE_TABLE;

/** Why a function is never blamed, or null if it can be. */
export type NoiseTest = (name: string) => string | null;

const ADDED_NOISE = "an added noise frame";

const BUILT_IN = Object.entries(NOISE_TABLE).map(([reason, patterns]) => ({ reason, test: namePatterns(patterns) }));
const ANY_BUILT_IN = namePatterns(Object.values(NOISE_TABLE).join(" "));
const BY_KIND = new Map(Object.entries(KIND_NOISE_TABLE).map(([reason, patterns]) => [reason, namePatterns(patterns)]));

const WELL_KNOWN_WAIT = namePatterns(WELL_KNOWN_WAITS);

export function withoutUnderscores(name: string): string {
  return name.startsWith("_") ? name.replace(/^_+/, "") : name;
}

const tableNoise: NoiseTest = remembering((name) => {
  const bare = withoutUnderscores(name);
  return (ANY_BUILT_IN.test(bare) && BUILT_IN.find(({ test }) => test.test(bare))?.reason) || null;
});

export const builtInNoise: NoiseTest = remembering((name) => tableNoise(name) ?? helperReason(name, "always"));

const MACHINERY = ["reporting code", "a sanitizer", "exception entry"];

/** Whether only a kernel's source speaks for skipping a function, and nothing says that syzbot does. */
export function syzbotBlames(name: string): boolean {
  const reason = helperReason(name, "always") ?? helperReason(name, "a generic wait");
  return reason !== null && !MACHINERY.includes(reason) && tableNoise(name) === null;
}

const SEALED = namePatterns(
  "vsnprintf pointer kfree kmem_cache_free *lock_acquire lock_release kasan_* kmsan_* ubsan_handle_*",
);

/** Helpers that run no code of their callers', unlike a wait queue, a tree walk or an allocation that reclaims. */
export function callsNobody(name: string): boolean {
  return SEALED.test(withoutUnderscores(name));
}

export function noiseTest(added: string[], kindNoise?: KindNoise): NoiseTest {
  const forKind = kindNoise && BY_KIND.get(kindNoise);
  return (name) => {
    const reason = builtInNoise(name);
    if (reason) return reason;
    const isOfKind = kindNoise && (forKind?.test(withoutUnderscores(name)) || helperReason(name, kindNoise));
    if (isOfKind && !WELL_KNOWN_WAIT.test(name)) return kindNoise;
    return added.some((pattern) => matchesPattern(name, pattern)) ? ADDED_NOISE : null;
  };
}
