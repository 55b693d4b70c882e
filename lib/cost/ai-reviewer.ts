import { type FindingClass, VERDICT_NAMES, type Verdict } from "./finding";
import { type Effort, effortOf, type LedgerEntry, type Rates } from "./ledger";
import { share, sumKnown } from "./statistics";

export type AiFinding = {
  verdict: Verdict;
  /** The human finding that it repeats. */
  sameAsId: number | null;
  checkingMinutes: number | null;
};

export type HumanFinding = { id: number; findingClass: FindingClass | null; verdict: Verdict };

/** What one AI reviewer, and the people beside it, made of one posting. */
export type ReviewedPosting<Finding extends AiFinding = AiFinding> = {
  reviewer: string;
  subsystems: string[];
  findings: Finding[];
  humanFindings: HumanFinding[];
  entries: LedgerEntry[];
};

export type ReviewerFigures = {
  postings: number;
  findings: number;
  verdicts: Record<Verdict, number>;
  /** Findings with a verdict. Every share is of these: an unverified claim is neither right nor wrong. */
  checked: number;
  /** Checked findings that no person made too. */
  unique: number;
  uniqueShare: number | null;
  wrongShare: number | null;
  uniqueWrongShare: number | null;
  humanFindings: number;
  reproduced: number;
  /** The share of people's findings, on the postings that it reviewed, that it made too. */
  overlap: number | null;
  cost: Effort;
  /** The postings that `cost` covers. */
  costedPostings: number;
  checkingMinutes: number | null;
  /** All checking time, that on false findings too, for each finding that was new and real. */
  minutesPerConfirmed: number | null;
};

export function reviewerFigures(postings: ReviewedPosting[], rates: Rates): ReviewerFigures {
  const findings = postings.flatMap((posting) => posting.findings);
  const counts = VERDICT_NAMES.map((name) => [name, findings.filter(({ verdict }) => verdict === name).length]);
  const verdicts = Object.fromEntries(counts) as Record<Verdict, number>;
  const checked = findings.length - verdicts.unverified;
  const unique = checked - verdicts.same_as_human;
  const human = standingHumanFindings(postings);
  const repeated = new Set(findings.map((finding) => finding.sameAsId));
  const reproduced = human.filter(({ id }) => repeated.has(id)).length;
  const checkingMinutes = sumKnown(findings.map((finding) => finding.checkingMinutes));
  return {
    ...{ postings: postings.length, findings: findings.length, verdicts, checked, unique, reproduced, checkingMinutes },
    uniqueShare: share(unique, checked),
    wrongShare: share(verdicts.false, checked),
    uniqueWrongShare: share(verdicts.false, unique),
    humanFindings: human.length,
    // Until a claim is checked, nobody knows whether it repeats a human finding.
    overlap: checked === 0 && findings.length > 0 ? null : share(reproduced, human.length),
    cost: effortOf(
      postings.flatMap((posting) => posting.entries),
      rates,
    ),
    costedPostings: postings.filter((posting) => posting.entries.length > 0).length,
    minutesPerConfirmed: share(checkingMinutes, verdicts.confirmed),
  };
}

/** Each once, and not those that proved false: missing one of them is no fault. */
export function standingHumanFindings(postings: ReviewedPosting[]): HumanFinding[] {
  const all = postings.flatMap((posting) => posting.humanFindings).filter(({ verdict }) => verdict !== "false");
  return [...new Map(all.map((finding) => [finding.id, finding])).values()];
}
