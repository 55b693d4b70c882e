import { unique } from "@/lib/collections";
import { type Elapsed, elapsedOf } from "./elapsed";
import { estimateMinutes, type Formula, type ReviewWork } from "./estimate";
import { type Effort, effortOf, type LedgerEntry, type Rates, totalMinutes, totalMoney } from "./ledger";
import { isReviewTime, totalWork, workByReviewer } from "./review-work";
import type { PatchSize, PostingHistory, SeriesHistory } from "./series-history";
import { share } from "./statistics";
import { type EntryShare, NO_SUBSYSTEM, type PatchWeights, shareOut } from "./subsystem-shares";

export type Costing = Rates & { formula: Formula; asOf: Date };

export type VersionCost = {
  postingId: number;
  version: number;
  postedAt: Date;
  elapsed: Elapsed;
  lines: number;
  work: ReviewWork;
  botMails: number;
  patches: PatchSize[];
  /** What was logged, and an estimate for each reviewer who logged no review minutes, in each subsystem's share. */
  entries: EntryShare[];
  generation: Effort;
  review: Effort;
};

/** Review per unit of generation. */
export type Ratio = {
  value: number;
  estimated: boolean;
  /** Some version's generation cost is unknown, so the true ratio can only be lower. */
  atMost: boolean;
};

export type SeriesCost = Omit<SeriesHistory, "postings"> & {
  subsystems: string[];
  versions: VersionCost[];
  generation: Effort;
  review: Effort;
  timeRatio: Ratio | null;
  moneyRatio: Ratio | null;
};

export function costOfSeries(history: SeriesHistory, costing: Costing): SeriesCost {
  const { postings, ...series } = history;
  const versions = elapsedOf(history, costing.asOf).map((elapsed, index) =>
    costOfVersion(postings[index] as PostingHistory, elapsed, costing),
  );
  const total = bothSides(
    versions.flatMap((version) => version.entries),
    costing,
  );
  return {
    ...series,
    subsystems: unique(
      postings.flatMap(({ patches }) => (patches[0] ? patches.map((patch) => patch.subsystem) : NO_SUBSYSTEM)),
    ),
    versions,
    ...total,
    timeRatio: ratioOf(total, versions, totalMinutes, (effort) => effort.minutes.estimated !== null),
    moneyRatio: ratioOf(total, versions, comparableMoney, (effort) => effort.estimatedMoney !== null),
  };
}

/** "1 : 6.5", generation first. */
export function formatRatio({ value, estimated, atMost }: Ratio): string {
  const rounded = value >= 10 ? Math.round(value) : Number(value.toPrecision(2));
  return `${estimated ? "≈ " : ""}1 : ${rounded.toLocaleString("en-US", { maximumFractionDigits: 6 })}${atMost ? " or less" : ""}`;
}

type Sides = { generation: Effort; review: Effort };

function costOfVersion(posting: PostingHistory, elapsed: Elapsed, costing: Costing): VersionCost {
  const work = workByReviewer(posting);
  const answeredBy = (person: string | null): PatchWeights =>
    [...(work.get(person ?? "") ?? [])].map(([patch, own]) => [patch, estimateMinutes(own, costing.formula)]);
  const logged = posting.entries.flatMap(({ patches = [], ...entry }) => {
    const read: PatchWeights = patches.map((number) => [number, 1]);
    const weights = read.length > 0 || entry.side === "generation" ? read : answeredBy(entry.person);
    return shareOut(entry, weights, posting.patches);
  });
  const estimates = [...work].flatMap(([person, own]) => {
    if (posting.entries.some((entry) => isReviewTime(entry) && entry.person === person)) return [];
    const estimate = estimateEntry(person, totalWork([...own.values()]), costing.formula);
    return shareOut(estimate, answeredBy(person), posting.patches);
  });
  const entries = [...logged, ...estimates];
  return {
    postingId: posting.id,
    version: posting.version,
    postedAt: posting.postedAt,
    elapsed,
    lines: posting.lines,
    patches: posting.patches,
    work: totalWork([...work.values()].flatMap((own) => [...own.values()])),
    botMails: posting.replies.filter((reply) => reply.from === "bot").length,
    entries,
    ...bothSides(entries, costing),
  };
}

function bothSides(entries: LedgerEntry[], rates: Rates): Sides {
  const generation = entries.filter((entry) => entry.side === "generation");
  const review = entries.filter((entry) => entry.side === "review");
  return { generation: effortOf(generation, rates), review: effortOf(review, rates) };
}

function estimateEntry(person: string, work: ReviewWork, formula: Formula): LedgerEntry {
  return {
    side: "review",
    basis: "estimated",
    activity: "review",
    minutes: estimateMinutes(work, formula),
    model: null,
    tokens: { input: null, output: null, cached: null },
    money: null,
    person,
  };
}

/** A sum that leaves out unpriced time or tokens would flatter its side. */
function comparableMoney(effort: Effort): number | null {
  const money = totalMoney(effort);
  return money === null || !effort.fullyPriced ? null : Number(money);
}

function ratioOf(
  total: Sides,
  versions: Sides[],
  amountOf: (effort: Effort) => number | null,
  isEstimated: (effort: Effort) => boolean,
): Ratio | null {
  const value = share(amountOf(total.review), amountOf(total.generation));
  if (value === null) return null;
  const atMost = versions.some((version) => amountOf(version.generation) === null);
  return { value, estimated: isEstimated(total.review) || isEstimated(total.generation), atMost };
}
