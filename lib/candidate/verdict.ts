/** CrashFixer's grades. */
export const VERDICTS = {
  plausible: { label: "Plausible", meaning: "It fixes the cause." },
  helpful: { label: "Helpful", meaning: "It is in the right place, but is not a fix." },
  incorrect: { label: "Incorrect", meaning: "It is wrong, or only hides the crash." },
} as const;

export type Verdict = keyof typeof VERDICTS;

export const VERDICT_NAMES = Object.keys(VERDICTS) as [Verdict, ...Verdict[]];
