import { type Elapsed, elapsedOf } from "./elapsed";
import { estimateMinutes, type Formula, type LoggedSample, MAX_LINES_READ_PER_MAIL, type ReviewWork } from "./estimate";
import { type Effort, effortOf, type LedgerEntry, type Rates, totalMinutes, totalMoney } from "./ledger";
import type { PostingHistory, Reply, SeriesHistory } from "./series-history";
import { share, sum, sumKnown } from "./statistics";

export type Costing = Rates & { formula: Formula; asOf: Date };

export type VersionCost = {
  postingId: number;
  version: number;
  postedAt: Date;
  elapsed: Elapsed;
  lines: number;
  work: ReviewWork;
  botMails: number;
  /** What was logged, and one estimate for each reviewer when no review minutes were. */
  entries: LedgerEntry[];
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
    versions,
    ...total,
    timeRatio: ratioOf(total, versions, totalMinutes, (effort) => effort.minutes.estimated !== null),
    moneyRatio: ratioOf(total, versions, comparableMoney, (effort) => effort.estimatedMoney !== null),
  };
}

/** What the formula is refitted to; null unless the version has review minutes that someone really logged. */
export function loggedSample(posting: PostingHistory): LoggedSample | null {
  const logged = posting.entries.filter((entry) => entry.activity === "review" && entry.basis !== "estimated");
  const minutes = sumKnown(logged.map((entry) => entry.minutes));
  return minutes === null ? null : { ...totalWork(workByReviewer(posting)), minutes };
}

/** "1 : 6.5", generation first. */
export function formatRatio({ value, estimated, atMost }: Ratio): string {
  const rounded = value >= 10 ? Math.round(value) : Number(value.toPrecision(2));
  return `${estimated ? "≈ " : ""}1 : ${rounded.toLocaleString("en-US", { maximumFractionDigits: 6 })}${atMost ? " or less" : ""}`;
}

type Sides = { generation: Effort; review: Effort };

function costOfVersion(posting: PostingHistory, elapsed: Elapsed, costing: Costing): VersionCost {
  const work = workByReviewer(posting);
  const isLogged = posting.entries.some((entry) => entry.activity === "review" && entry.minutes !== null);
  const estimates = isLogged ? [] : [...work].map(([person, own]) => estimateEntry(person, own, costing.formula));
  const entries = [...posting.entries, ...estimates];
  return {
    postingId: posting.id,
    version: posting.version,
    postedAt: posting.postedAt,
    elapsed,
    lines: posting.lines,
    work: totalWork(work),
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

function workByReviewer({ replies, lines }: PostingHistory): Map<string, ReviewWork> {
  const mails = replies.filter((reply) => reply.from === "reviewer");
  const people = [...new Set(mails.map((mail) => mail.person))];
  return new Map(
    people.map((person) => {
      const own = mails.filter((mail) => mail.person === person);
      return [
        person,
        { mails: own.length, words: sum(own.map((mail) => mail.words)), linesRead: linesRead(own, lines) },
      ];
    }),
  );
}

/** A reviewer reads each patch that they answer once. An answer to the cover letter alone stands for the posting. */
function linesRead(mails: Reply[], postingLines: number): number {
  const patches = new Map<number, number>();
  for (const { patch } of mails) if (patch) patches.set(patch.index, patch.lines);
  const sizes = patches.size > 0 ? [...patches.values()] : [postingLines];
  return sum(sizes.map((size) => Math.min(size, MAX_LINES_READ_PER_MAIL)));
}

function totalWork(byReviewer: Map<string, ReviewWork>): ReviewWork {
  const total = (unit: keyof ReviewWork): number => sum([...byReviewer.values()].map((work) => work[unit]));
  return { mails: total("mails"), words: total("words"), linesRead: total("linesRead") };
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
