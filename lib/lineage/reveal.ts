import { DAY_MS } from "@/lib/text/dates";

/** SyzRetrospector's reasons why a bug that was already there became reachable. */
export const REVEAL_FACTORS = {
  never_hidden: "Never hidden",
  kernel_commit: "Kernel commit",
  syscall_description: "Syscall description",
  blocking_bug: "Blocking bug fixed",
  syzkaller_commit: "syzkaller commit",
  sanitizer_commit: "Sanitizer commit",
} as const;

export type RevealFactor = keyof typeof REVEAL_FACTORS;

const FACTOR_WORDS: [RevealFactor, RegExp][] = [
  ["never_hidden", /never|not.?hidden/],
  ["syscall_description", /description|template|syzlang/],
  ["blocking_bug", /block/],
  ["sanitizer_commit", /saniti[sz]er|k[amc]san/],
  ["syzkaller_commit", /syzkaller|fuzzer/],
  ["kernel_commit", /kernel/],
];

export function readFactor(text: string): RevealFactor | undefined {
  return FACTOR_WORDS.find(([, words]) => words.test(text.toLowerCase()))?.[0];
}

/** Unknown when a date is, or when the two are the wrong way round by more than a missing time of day explains. */
export function spanInDays(from: Date | null | undefined, to: Date | null | undefined): number | null {
  const days = from && to ? (+to - +from) / DAY_MS : null;
  return days === null || days <= -1 ? null : Math.max(0, days);
}
