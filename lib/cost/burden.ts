import { type Activity, addUp, type Effort, type PricedEntry, type Rates, SIDES, totalMinutes } from "./ledger";
import { type Spread, share, sum } from "./statistics";

/** A series' fate, with an unknown one told apart by whether the series is still alive. */
export const FATES = {
  merged: "Merged",
  partly_merged: "Partly merged",
  open: "Still open",
  turned_down: "Not merged",
  quiet: "Unknown",
} as const;
export type Fate = keyof typeof FATES;

/** The ways to set generation against review, the most telling first. The last two need only mail. */
export const COMPARISONS = {
  minutes: ["generationMinutes", "reviewMinutes"],
  money: ["generationMoney", "reviewMoney"],
  days: ["turnaroundDays", "reviewDays"],
  lines: ["lines", "reviewMinutes"],
} as const;
export type ComparisonName = keyof typeof COMPARISONS;

export type Concentration = {
  reviewers: number;
  busiestShare: number | null;
  busiestThreeShare: number | null;
  /** The fewest people who together spent half the time. */
  peopleForHalf: number | null;
};

type Counts = Record<"series" | "postings" | "patches" | "lines" | "mergedSeries", number>;
type Spreads = Record<
  "minutesPerSeries" | "minutesPerHundredLines" | "versionsPerSeries" | "daysToFirstReview" | "queueAge",
  Spread
>;

/** What Postgres adds up for one group of series. `mergedSeries` have merged wholly or in part. */
export type BurdenFigures = Counts & Spreads & { group: string };
export type BurdenTally = PricedEntry & { group: string; fate: Fate };

export type Burden = Omit<BurdenFigures, "group"> & {
  generation: Effort;
  review: Effort;
  minutesByFate: Record<Fate, number>;
  minutesByActivity: Partial<Record<Activity, number>>;
  /** Of review time: on series that are known not to have merged. Silence is not counted. */
  neverMergedShare: number | null;
  concentration: Concentration;
};

const UNKNOWN: Spread = { count: 0, median: null, lowerQuartile: null, upperQuartile: null };

const NO_SERIES: BurdenFigures = {
  ...{ group: "", series: 0, postings: 0, patches: 0, lines: 0, mergedSeries: 0, queueAge: UNKNOWN },
  ...{
    minutesPerSeries: UNKNOWN,
    minutesPerHundredLines: UNKNOWN,
    versionsPerSeries: UNKNOWN,
    daysToFirstReview: UNKNOWN,
  },
};

export function burdenOf(rates: Rates, { group: _, ...figures } = NO_SERIES, tallies: BurdenTally[] = []): Burden {
  const [generating, reviewing] = SIDES.map((side) => tallies.filter((tally) => tally.side === side)) as [
    BurdenTally[],
    BurdenTally[],
  ];
  const review = addUp(reviewing, rates);
  const byFate = totals(reviewing.map(({ fate, minutes }) => [fate, minutes]));
  const minutesByFate = Object.fromEntries(Object.keys(FATES).map((fate) => [fate, byFate.get(fate as Fate) ?? 0]));
  return {
    ...figures,
    generation: addUp(generating, rates),
    review,
    minutesByFate: minutesByFate as Record<Fate, number>,
    minutesByActivity: Object.fromEntries(totals(reviewing.map(({ activity, worked }) => [activity, worked]))),
    neverMergedShare: share(byFate.get("turned_down") ?? 0, totalMinutes(review)),
    concentration: concentrationOf([...totals(reviewing.map(({ person, worked }) => [person, worked])).values()]),
  };
}

function totals<Key>(amounts: [Key | null, number | null][]): Map<Key, number> {
  const byKey = new Map<Key, number>();
  for (const [key, amount] of amounts) if (key !== null && amount) byKey.set(key, (byKey.get(key) ?? 0) + amount);
  return byKey;
}

function concentrationOf(minutesByPerson: number[]): Concentration {
  const busiestFirst = minutesByPerson.toSorted((a, b) => b - a);
  const total = sum(busiestFirst);
  const shareOf = (people: number): number | null => share(sum(busiestFirst.slice(0, people)), total);
  return {
    reviewers: busiestFirst.length,
    busiestShare: shareOf(1),
    busiestThreeShare: shareOf(3),
    peopleForHalf: busiestFirst.findIndex((_, index) => (shareOf(index + 1) ?? 0) >= 0.5) + 1 || null,
  };
}
