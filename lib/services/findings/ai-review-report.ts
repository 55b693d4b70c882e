import type { z } from "zod";
import { groupBy, unique } from "@/lib/collections";
import {
  type AiFinding,
  type HumanFinding,
  type ReviewedPosting,
  type ReviewerFigures,
  reviewerFigures,
  standingHumanFindings,
} from "@/lib/cost/ai-reviewer";
import { FINDING_CLASS_NAMES, type FindingClass } from "@/lib/cost/finding";
import { sumKnown } from "@/lib/cost/statistics";
import { NO_SUBSYSTEM } from "@/lib/cost/subsystem-shares";
import type { Prisma, Queryable } from "@/lib/db/client";
import { findingVersion } from "@/lib/db/queries/data-version";
import { loadRates } from "@/lib/services/costs/cost-settings";
import { ledgerEntry, showsSample } from "@/lib/services/costs/load-history";
import { KeptData } from "@/lib/services/kept-reports";
import { SASHIKO, SASHIKO_MAIL } from "@/lib/services/postings/derive-ai-findings";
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

type Claim = AiFinding & {
  findingClass: FindingClass | null;
  suggestedClass: FindingClass | null;
  preExisting: boolean;
};
type Reviewed = ReviewedPosting<Claim>;

type Loaded = { all: Reviewed[]; rates: Awaited<ReturnType<typeof loadRates>>; isSample: boolean };

async function load(db: Queryable): Promise<Loaded> {
  const isSample = await showsSample(db);
  const [rates, all] = await Promise.all([loadRates(db), loadReviewed(db, { series: { isSample } })]);
  return { all, rates, isSample };
}

export const aiReviewReports = new KeptData({ version: findingVersion, load }).report(computeReport);

export const aiReviewReport = aiReviewReports.exact;

function computeReport(
  { all, rates, isSample }: Loaded,
  filter: z.output<typeof aiReviewFilterSchema>,
): AiReviewReport {
  const chosen = all.filter(
    ({ reviewer, subsystems }) =>
      (!filter.reviewer || reviewer.toLowerCase() === filter.reviewer.toLowerCase()) &&
      (!filter.subsystem || subsystems.includes(filter.subsystem)),
  );
  const byReviewer = [...groupBy(chosen, (posting) => posting.reviewer)];
  const subsystems = byReviewer.flatMap(([reviewer, postings]) =>
    (filter.subsystem ? [filter.subsystem] : subsystemsOf(postings)).map((subsystem) => {
      const own = postings.filter((posting) => posting.subsystems.includes(subsystem));
      return { reviewer, subsystem, ...reviewerFigures(own, rates) };
    }),
  );
  const busiestFirst = (a: ReviewerFigures, b: ReviewerFigures): number => b.findings - a.findings;
  const claims = chosen.flatMap((posting) => posting.findings);
  return {
    total: reviewerFigures(chosen, rates),
    reviewers: byReviewer.map(([reviewer, own]) => ({ reviewer, ...reviewerFigures(own, rates) })).sort(busiestFirst),
    subsystems: subsystems.sort(busiestFirst),
    classes: classCounts(claims, standingHumanFindings(chosen)),
    claimedPreExisting: claims.filter((claim) => claim.preExisting && claim.verdict === "unverified").length,
    allReviewers: unique(all.map((posting) => posting.reviewer)).sort(),
    allSubsystems: subsystemsOf(all),
    currency: rates.currency,
    isSample,
  };
}

function subsystemsOf(postings: Reviewed[]): string[] {
  return unique(postings.flatMap((posting) => posting.subsystems)).sort();
}

function classCounts(claims: Claim[], human: HumanFinding[]): ClassCounts[] {
  const repeated = new Set(claims.map((claim) => claim.sameAsId));
  return [...FINDING_CLASS_NAMES, null].map((findingClass) => {
    const byPeople = human.filter((finding) => finding.findingClass === findingClass);
    return {
      findingClass,
      classified: claims.filter((claim) => findingClass && claim.findingClass === findingClass).length,
      suggested: claims.filter((claim) => !claim.findingClass && claim.suggestedClass === findingClass).length,
      human: byPeople.length,
      reproduced: byPeople.filter(({ id }) => repeated.has(id)).length,
    };
  });
}

/** A reviewer has reviewed a posting when it made a finding, ran up a cost, or wrote that it found nothing. */
async function loadReviewed(db: Queryable, posting: Prisma.PostingWhereInput): Promise<Reviewed[]> {
  const [findings, entries, mails, checking] = await Promise.all([
    db.finding.findMany({
      where: { posting },
      select: {
        ...{ id: true, postingId: true, authorName: true, byAi: true, verdict: true, sameAsId: true },
        ...{ findingClass: true, suggestedClass: true, preExisting: true },
      },
      orderBy: { id: "asc" },
    }),
    db.costEntry.findMany({ where: { posting, activity: "ai_review" } }),
    db.message.groupBy({ by: ["postingId"], where: { posting, ...SASHIKO_MAIL } }),
    db.findingVerdict.findMany({
      where: { costEntry: { isNot: null } },
      select: { findingId: true, costEntry: { select: { minutes: true } } },
    }),
  ]);
  const places = await db.posting.findMany({ where: posting, select: { id: true, subsystems: true } });
  const subsystems = new Map(places.map((place) => [place.id, place.subsystems]));
  const byPeople = findings.filter((finding) => !finding.byAi);
  const human = groupBy(byPeople, (finding) => finding.postingId);
  const humanById = new Map(byPeople.map((finding) => [finding.id, finding]));
  const checks = groupBy(checking, (verdict) => verdict.findingId);

  const spellings = new Map([[SASHIKO.toLowerCase(), SASHIKO]]);
  const reviewed = new Map<string, Reviewed>();
  const reviewOf = (name: string, postingId: number | null): Reviewed => {
    const reviewer = spellings.get(name.toLowerCase()) ?? name;
    spellings.set(name.toLowerCase(), reviewer);
    const own = subsystems.get(postingId ?? 0) ?? [];
    const review = reviewed.get(`${postingId} ${reviewer}`) ?? {
      ...{ reviewer, findings: [], entries: [] },
      subsystems: own.length > 0 ? own : [NO_SUBSYSTEM],
      humanFindings: [...(human.get(postingId ?? 0) ?? [])],
    };
    reviewed.set(`${postingId} ${reviewer}`, review);
    return review;
  };
  for (const { postingId } of mails) reviewOf(SASHIKO, postingId);
  for (const finding of findings.filter(({ byAi }) => byAi)) {
    const review = reviewOf(finding.authorName, finding.postingId);
    const repeated = humanById.get(finding.sameAsId ?? 0);
    // It may repeat a finding on another version, which then belongs to the sample too.
    if (repeated) review.humanFindings.push(repeated);
    review.findings.push({
      ...finding,
      checkingMinutes: sumKnown((checks.get(finding.id) ?? []).map(({ costEntry }) => costEntry?.minutes ?? null)),
    });
  }
  for (const entry of entries) reviewOf(entry.spentBy ?? "Unnamed", entry.postingId).entries.push(ledgerEntry(entry));
  return [...reviewed.values()];
}
