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

const WELL_KNOWN_WAIT = namePatterns(WELL_KNOWN_WAITS);

export function withoutUnderscores(name: string): string {
  return name.startsWith("_") ? name.replace(/^_+/, "") : name;
}

function tableNoise(name: string): string | null {
  const bare = withoutUnderscores(name);
  return (ANY_BUILT_IN.test(bare) && BUILT_IN.find(({ test }) => test.test(bare))?.reason) || null;
}

export const builtInNoise: NoiseTest = remembering((name) => tableNoise(name) ?? helperReason(name, "always"));

const MACHINERY = ["reporting code", "a sanitizer", "exception entry"];

/** Whether only a kernel's source speaks for skipping a function, and nothing says that syzbot does. */
export const syzbotBlames: (name: string) => boolean = remembering((name) => {
  const reason = helperReason(name, "always") ?? helperReason(name, "a generic wait");
  return reason !== null && !MACHINERY.includes(reason) && tableNoise(name) === null;
});

const SEALED = namePatterns(
  "vsnprintf pointer kfree kmem_cache_free *lock_acquire lock_release kasan_* kmsan_* ubsan_handle_*",
);

/** Helpers that run no code of their callers', unlike a wait queue, a tree walk or an allocation that reclaims. */
export function callsNobody(name: string): boolean {
  return SEALED.test(withoutUnderscores(name));
}

/** The kernel names a helper's layers after one another: snprintf calls vsnprintf, and kvfree_call_rcu call_rcu. */
export function isLayerOf(name: string, helper: string): boolean {
  const [outer, inner] = [withoutUnderscores(name), withoutUnderscores(helper)];
  // One word, such as "down" or "complete", is in too many names by chance.
  const isAlike = inner.includes(outer) || (inner.includes("_") && outer.includes(inner));
  return isAlike && !MACHINERY.includes(builtInNoise(helper) ?? "reporting code");
}

function kindTest(kind: string, patterns: string): NoiseTest {
  const listed = namePatterns(patterns);
  return remembering((name) => {
    const isOfKind = listed.test(withoutUnderscores(name)) || helperReason(name, kind) !== null;
    return builtInNoise(name) ?? (isOfKind && !WELL_KNOWN_WAIT.test(name) ? kind : null);
  });
}

const BY_KIND = new Map(Object.entries(KIND_NOISE_TABLE).map(([kind, patterns]) => [kind, kindTest(kind, patterns)]));

export function noiseTest(added: string[], kindNoise?: KindNoise): NoiseTest {
  const known = (kindNoise && BY_KIND.get(kindNoise)) || builtInNoise;
  if (added.length === 0) return known;
  return (name) => known(name) ?? (added.some((pattern) => matchesPattern(name, pattern)) ? ADDED_NOISE : null);
}
