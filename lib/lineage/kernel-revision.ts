import { COMMIT_HASH } from "@/lib/identity/commit";

export type CrashedKernel = { kernelCommit: string | null; kernelVersion: string | null };

/**
 * The git revision that a kernel was built from: its commit, else the release tag that its version starts with.
 * A tag is only a lower bound, since the kernel may have had commits on top.
 */
export function kernelRevision({ kernelCommit, kernelVersion }: CrashedKernel): string | null {
  const commit = kernelCommit?.toLowerCase() ?? /-g([0-9a-f]{7,40})\b/.exec(kernelVersion ?? "")?.[1];
  if (commit && COMMIT_HASH.test(commit)) return commit;
  const [, release, patchLevel, candidate = ""] = /^(\d+\.\d+)\.(\d+)(-rc\d+)?/.exec(kernelVersion ?? "") ?? [];
  if (!release) return null;
  // A stable release candidate comes before its release, and has no tag.
  if (patchLevel !== "0") return candidate ? `v${release}` : `v${release}.${patchLevel}`;
  return `v${release}${candidate}`;
}

export type RecurrenceKind = "regression" | "lacks_fix" | "unknown" | "never_fixed";

export const RECURRENCE_KINDS: Record<RecurrenceKind, string> = {
  regression: "Regression: it crashed on a kernel that holds the fix.",
  lacks_fix: "Not a regression: the kernels that it crashed on lack the fix.",
  unknown: "Whether its kernel holds the fix is unknown.",
  never_fixed: "No fix is known for the earlier bug.",
};

/** From whether each crashing kernel holds the fix; null where that is unknown. */
export function recurrenceKind(holds: (boolean | null)[]): RecurrenceKind {
  if (holds.includes(true)) return "regression";
  return holds.length > 0 && !holds.includes(null) ? "lacks_fix" : "unknown";
}
