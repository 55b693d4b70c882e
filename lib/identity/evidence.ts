import { latest, unique } from "@/lib/collections";
import type { CommitMention } from "./commit";

export type EvidenceFact = CommitMention & {
  bugId: number;
  contentHash: string;
  kind: string;
  basis: string | null;
  commitDate: Date | null;
  dupTitle: string | null;
  subsystems: string[];
  statedAt: Date | null;
  author: string | null;
};

/** A commit that closes more bugs than this may be a blanket mitigation, so it only suggests. */
export const BLANKET_FIX_BUGS = 25;

/** Which later statements cancel an earlier one. */
function cancels(later: EvidenceFact, earlier: EvidenceFact): boolean {
  switch (earlier.kind) {
    case "fix":
      if (later.kind === "unfix") return earlier.basis !== "posted";
      return later.kind === "fix" && later.basis === "command" && earlier.basis === "command";
    case "dup":
      return later.kind === "undup" || later.kind === "dup";
    case "closed":
      if (later.kind === "undup") return earlier.basis === "duplicate";
      return later.kind === "reopened" || (later.kind === "unfix" && earlier.basis === "fixed");
    default:
      return false;
  }
}

/** One bug's evidence that nothing later has withdrawn. An undated statement describes the present, so it stays. */
export function evidenceInForce<Fact extends EvidenceFact>(evidence: Fact[]): Fact[] {
  return evidence
    .filter((fact) => {
      const cancelledAt = latest(evidence.filter((other) => cancels(other, fact)).map((other) => other.statedAt));
      return !(fact.statedAt && cancelledAt && cancelledAt > fact.statedAt);
    })
    .sort((a, b) => +(b.statedAt ?? 0) - +(a.statedAt ?? 0) || (a.contentHash < b.contentHash ? -1 : 1));
}

/** The basis of a fix that was seen in a tree, in a pull request or applied. */
export const SIGHTED = "sighted";

/** As that, where a series fixes the bug and no one patch says so. The bugs of such a series may have many causes. */
export const SIGHTED_SERIES = "sighted-series";

/** Anyone can post a patch or mail "#syz fix", so neither shows that a fix exists. */
export function isLandedFix(fact: Pick<EvidenceFact, "kind" | "basis">): boolean {
  return fact.kind === "fix" && fact.basis !== "posted" && fact.basis !== "command";
}

/** The latest statement by a person, else all that bots have guessed. Takes the result of `evidenceInForce`. */
export function statedSubsystems(inForce: EvidenceFact[]): Pick<EvidenceFact, "subsystems" | "author"> | undefined {
  const statements = inForce.filter((fact) => fact.kind === "subsystems");
  const guessed = { subsystems: unique(statements.flatMap((fact) => fact.subsystems)), author: null };
  return statements.find((fact) => fact.author) ?? (statements.length > 0 ? guessed : undefined);
}
