export const FINDING_CLASSES = {
  spec: "Spec",
  security: "Security",
  uapi: "UAPI",
  architecture: "Architecture",
  data_path: "Data path",
  structure: "Structure",
  tests: "Tests",
  other: "Other",
} as const;
export type FindingClass = keyof typeof FINDING_CLASSES;

export const FINDING_CLASS_NAMES = Object.keys(FINDING_CLASSES) as FindingClass[];

export const SEVERITIES = ["low", "medium", "high", "critical"] as const;
export type Severity = (typeof SEVERITIES)[number];

export const VERDICTS = {
  unverified: "Unverified",
  confirmed: "Confirmed",
  false: "False",
  pre_existing: "Pre-existing",
  same_as_human: "Same as a human finding",
} as const;
export type Verdict = keyof typeof VERDICTS;
export const VERDICT_NAMES = Object.keys(VERDICTS) as Verdict[];

/** The first that matches wins, so the narrow classes come before the broad ones. */
const CLASS_WORDS: [FindingClass, RegExp][] = [
  ["spec", /\b(?:RFC ?\d{3,}|IEEE ?\d+|ISO ?\d+|specification|datasheet)\b/i],
  ["uapi", /\b(?:uapi|ABI|netlink attributes?|backwards? compatib\w+|user-?space (?:interface|API))\b/i],
  ["tests", /\b(?:k?selftests?|kunit|test (?:case|script|coverage)s?)\b/i],
  [
    "security",
    /\b(?:use[- ]after[- ]free|UAF|double[- ]free|out[- ]of[- ]bounds|OOB|(?:buffer|heap|stack|integer) (?:over|under)(?:flow|run|-?read)|memory corruption|info(?:rmation)? (?:leak|disclosure)|untrusted|malicious|unprivileged|attacker|denial[- ]of[- ]service|TOCTOU)\b/i,
  ],
  ["architecture", /\b(?:architecture of|layering|redesign|abstraction|wrong layer)\b/i],
  [
    "data_path",
    /\b(?:races?|deadlocks?|leak(?:s|ed)?|NULL (?:pointer|deref\w*)|checksum|packets?|skb|DMA|barrier|locking|refcount|endian\w*|error path)\b/i,
  ],
  ["structure", /\b(?:dead code|duplicated?|redundant|unused|typo|commit message|kernel-?doc|coding style)\b/i],
];

export type SuggestedClass = { findingClass: FindingClass; because: string };

/** AI reviewers give no class. This guess from the wording stands, marked as one, until a person sets it. */
export function suggestClass(text: string): SuggestedClass | null {
  for (const [findingClass, words] of CLASS_WORDS) {
    const because = words.exec(text)?.[0];
    if (because) return { findingClass, because };
  }
  return null;
}
