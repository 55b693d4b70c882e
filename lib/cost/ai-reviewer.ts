import { type FindingClass, VERDICT_NAMES, type Verdict } from "./finding";
import { type Effort, effortOf, type LedgerEntry, type Rates } from "./ledger";
import { share, sum, sumKnown } from "./statistics";

/** So many of an AI reviewer's findings, which are alike. */
export type ClaimCount = {
  verdict: Verdict;
  findingClass: FindingClass | null;
  suggestedClass: FindingClass | null;
  preExisting: boolean;
  count: number;
  checkingMinutes: number | null;
};

/** People's findings of one class, but not those that proved false: missing one of them is no fault. */
export type HumanCount = { findingClass: FindingClass | null; count: number; reproduced: number };

/** What AI reviewers, and the people beside them, made of some postings. */
export type Reviewed = {
  postings: number;
  costedPostings: number;
  claims: ClaimCount[];
  human: HumanCount[];
  entries: LedgerEntry[];
};

export const countOfAll = (counts: { count: number }[]): number => sum(counts.map(({ count }) => count));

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

export function reviewerFigures(
  { postings, costedPostings, claims, human, entries }: Reviewed,
  rates: Rates,
): ReviewerFigures {
  const counts = VERDICT_NAMES.map((name) => [name, countOfAll(claims.filter(({ verdict }) => verdict === name))]);
  const verdicts = Object.fromEntries(counts) as Record<Verdict, number>;
  const [findings, humanFindings] = [countOfAll(claims), countOfAll(human)];
  const checked = findings - verdicts.unverified;
  const unique = checked - verdicts.same_as_human;
  const reproduced = sum(human.map((counted) => counted.reproduced));
  const checkingMinutes = sumKnown(claims.map((claim) => claim.checkingMinutes));
  return {
    ...{ postings, costedPostings, findings, humanFindings, verdicts, checked, unique, reproduced, checkingMinutes },
    uniqueShare: share(unique, checked),
    wrongShare: share(verdicts.false, checked),
    uniqueWrongShare: share(verdicts.false, unique),
    // Until a claim is checked, nobody knows whether it repeats a human finding.
    overlap: checked === 0 && findings > 0 ? null : share(reproduced, humanFindings),
    cost: effortOf(entries, rates),
    minutesPerConfirmed: share(checkingMinutes, verdicts.confirmed),
  };
}
