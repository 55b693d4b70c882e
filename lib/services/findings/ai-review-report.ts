import type { z } from "zod";
import { countOfAll, type Reviewed, type ReviewerFigures, reviewerFigures } from "@/lib/cost/ai-reviewer";
import { FINDING_CLASS_NAMES, type FindingClass } from "@/lib/cost/finding";
import type { Database } from "@/lib/db/client";
import { addUpAiReviews } from "@/lib/db/queries/ai-reviews";
import { FINDING_VERSION } from "@/lib/db/queries/data-version";
import { loadRates } from "@/lib/services/costs/cost-settings";
import { ledgerEntry, showsSample } from "@/lib/services/costs/load-history";
import { keptReport } from "@/lib/services/kept-reports";
import { findingFilterSchema } from "./list-findings";

export const aiReviewFilterSchema = findingFilterSchema.pick({ reviewer: true, subsystem: true });

export type ClassCounts = {
  findingClass: FindingClass | null;
  /** The AI's findings that a person put in this class, and those that only their wording puts there. */
  classified: number;
  suggested: number;
  human: number;
  reproduced: number;
};

export type AiReviewReport = {
  total: ReviewerFigures;
  reviewers: (ReviewerFigures & { reviewer: string })[];
  /** A posting in two subsystems counts in both. */
  subsystems: (ReviewerFigures & { reviewer: string; subsystem: string })[];
  classes: ClassCounts[];
  /** Of the unverified findings: those that the reviewer itself says the patch did not cause. */
  claimedPreExisting: number;
  allReviewers: string[];
  allSubsystems: string[];
  currency: string;
  isSample: boolean;
};

const NOTHING: Reviewed = { postings: 0, costedPostings: 0, claims: [], human: [], entries: [] };

function classCounts({ claims, human }: Reviewed): ClassCounts[] {
  return [...FINDING_CLASS_NAMES, null].map((findingClass) => {
    const { count = 0, reproduced = 0 } = human.find((counted) => counted.findingClass === findingClass) ?? {};
    return {
      ...{ findingClass, human: count, reproduced },
      classified: countOfAll(claims.filter((claim) => findingClass && claim.findingClass === findingClass)),
      suggested: countOfAll(claims.filter((claim) => !claim.findingClass && claim.suggestedClass === findingClass)),
    };
  });
}

async function addUp(db: Database, filter: z.output<typeof aiReviewFilterSchema>): Promise<AiReviewReport> {
  const [isSample, rates, costs] = await Promise.all([
    showsSample(db),
    loadRates(db),
    db.costEntry.findMany({ where: { activity: "ai_review" } }),
  ]);
  const { groups, allReviewers, allSubsystems } = await addUpAiReviews(db, { ...filter, isSample });
  const entries = new Map(costs.map((row) => [row.id, ledgerEntry(row)]));
  const priced = groups
    .map((group) => ({ ...group, entries: group.entryIds.flatMap((id) => entries.get(id) ?? []) }))
    .sort((a, b) => countOfAll(b.claims) - countOfAll(a.claims));
  const total = priced.find(({ reviewer }) => reviewer === null) ?? NOTHING;
  return {
    total: reviewerFigures(total, rates),
    reviewers: priced.flatMap(({ reviewer, subsystem, ...own }) =>
      reviewer !== null && subsystem === null ? { reviewer, ...reviewerFigures(own, rates) } : [],
    ),
    subsystems: priced.flatMap(({ reviewer, subsystem, ...own }) =>
      reviewer !== null && subsystem !== null ? { reviewer, subsystem, ...reviewerFigures(own, rates) } : [],
    ),
    classes: classCounts(total),
    claimedPreExisting: countOfAll(total.claims.filter((claim) => claim.preExisting && claim.verdict === "unverified")),
    ...{ allReviewers: allReviewers.sort(), allSubsystems: allSubsystems.sort(), currency: rates.currency, isSample },
  };
}

export const aiReviewReport = keptReport("AI reviewers", FINDING_VERSION, addUp);
