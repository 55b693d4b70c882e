import { matchesPattern, namePatterns } from "./name-patterns";
import { KIND_NOISE_TABLE, NOISE_TABLE, WELL_KNOWN_WAITS } from "./noise-table";

export type KindNoise = keyof typeof KIND_NOISE_TABLE;

/** Why a function is never blamed, or null if it can be. */
export type NoiseTest = (name: string) => string | null;

export const ADDED_NOISE = "an added noise frame";

const BUILT_IN = Object.entries(NOISE_TABLE).map(([reason, patterns]) => ({ reason, test: namePatterns(patterns) }));
const BY_KIND = new Map(Object.entries(KIND_NOISE_TABLE).map(([reason, patterns]) => [reason, namePatterns(patterns)]));

const WELL_KNOWN_WAIT = namePatterns(WELL_KNOWN_WAITS);

/** A kernel has some 100,000 functions, and crashes keep passing through the same few. */
const MOST_REMEMBERED = 50_000;
/** An object, since its keys are copies: a Map's would be slices that keep their whole logs alive. */
let remembered: Record<string, string | null> = Object.create(null);
let rememberedCount = 0;

export function withoutUnderscores(name: string): string {
  return name.startsWith("_") ? name.replace(/^_+/, "") : name;
}

export function builtInNoise(name: string): string | null {
  const known = remembered[name];
  if (known !== undefined) return known;
  const bare = withoutUnderscores(name);
  const reason = BUILT_IN.find(({ test }) => test.test(bare))?.reason ?? null;
  if (++rememberedCount % MOST_REMEMBERED === 0) remembered = Object.create(null);
  remembered[name] = reason;
  return reason;
}

export function noiseTest(added: string[], kindNoise?: KindNoise): NoiseTest {
  const forKind = kindNoise && BY_KIND.get(kindNoise);
  return (name) => {
    const reason = builtInNoise(name);
    if (reason) return reason;
    if (kindNoise && forKind?.test(withoutUnderscores(name)) && !WELL_KNOWN_WAIT.test(name)) return kindNoise;
    return added.some((pattern) => matchesPattern(name, pattern)) ? ADDED_NOISE : null;
  };
}
