import { remembering } from "@/lib/text/remembering";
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

export const builtInNoise: NoiseTest = remembering((name) => {
  const bare = withoutUnderscores(name);
  return (ANY_BUILT_IN.test(bare) && BUILT_IN.find(({ test }) => test.test(bare))?.reason) || null;
});

export function noiseTest(added: string[], kindNoise?: KindNoise): NoiseTest {
  const forKind = kindNoise && BY_KIND.get(kindNoise);
  return (name) => {
    const reason = builtInNoise(name);
    if (reason) return reason;
    if (kindNoise && forKind?.test(withoutUnderscores(name)) && !WELL_KNOWN_WAIT.test(name)) return kindNoise;
    return added.some((pattern) => matchesPattern(name, pattern)) ? ADDED_NOISE : null;
  };
}
