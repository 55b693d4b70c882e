import { groupBy } from "@/lib/collections";
import { type BurdenRow, daysToFirstReview, FATES, type Fate, reviewMinutes, withinSubsystems } from "./burden-row";
import { type Activity, type Effort, peoplesMinutes, type Rates, totalMinutes } from "./ledger";
import { bothSides } from "./series-cost";
import { type Spread, share, spread, sum } from "./statistics";

export type Concentration = {
  reviewers: number;
  busiestShare: number | null;
  busiestThreeShare: number | null;
  /** The fewest people who together spent half the time. */
  peopleForHalf: number | null;
};

export type Burden = {
  series: number;
  postings: number;
  patches: number;
  lines: number;
  generation: Effort;
  review: Effort;
  minutesByFate: Record<Fate, number>;
  minutesByActivity: Partial<Record<Activity, number>>;
  /** Of review time: on series that are known not to have merged. Silence is not counted. */
  neverMergedShare: number | null;
  /** Wholly or in part. */
  mergedSeries: number;
  minutesPerSeries: Spread;
  minutesPerHundredLines: Spread;
  versionsPerSeries: Spread;
  daysToFirstReview: Spread;
  queueAge: Spread;
  concentration: Concentration;
};

export function burdenOf(rows: BurdenRow[], rates: Rates): Burden {
  const versions = gather(rows, (row) => row.versions);
  const entries = gather(versions, (version) => version.entries);
  const reviewing = entries.filter((entry) => entry.side === "review");
  const { generation, review } = bothSides(entries, rates);
  const byFate = totals(rows.map((row) => [row.fate, reviewMinutes(row)]));
  const minutesByFate = Object.fromEntries(Object.keys(FATES).map((fate) => [fate, byFate.get(fate as Fate) ?? 0]));
  return {
    series: rows.length,
    postings: versions.length,
    patches: sum(versions.map((version) => version.patches.length)),
    lines: sum(versions.map((version) => version.lines)),
    generation,
    review,
    minutesByFate: minutesByFate as Record<Fate, number>,
    minutesByActivity: Object.fromEntries(totals(reviewing.map((entry) => [entry.activity, peoplesMinutes(entry)]))),
    neverMergedShare: share(byFate.get("turned_down") ?? 0, totalMinutes(review)),
    mergedSeries: rows.filter(({ fate }) => fate === "merged" || fate === "partly_merged").length,
    minutesPerSeries: spread(rows.map(reviewMinutes)),
    minutesPerHundredLines: spread(versions.map(({ review, lines }) => share(totalMinutes(review), lines / 100))),
    versionsPerSeries: spread(rows.map((row) => row.versions.length)),
    daysToFirstReview: spread(rows.map(daysToFirstReview)),
    queueAge: spread(rows.map((row) => row.queueAge)),
    concentration: concentrationOf([
      ...totals(reviewing.map((entry) => [entry.person, peoplesMinutes(entry)])).values(),
    ]),
  };
}

/** Each subsystem's rows, the most review time first. Their costs add up to the whole, though a series may be in several. */
export function rowsBySubsystem(rows: BurdenRow[], rates: Rates): { subsystem: string; rows: BurdenRow[] }[] {
  const memberships = gather(rows, (row) => row.subsystems.map((subsystem) => ({ subsystem, row })));
  const groups = [...groupBy(memberships, ({ subsystem }) => subsystem)].map(([subsystem, members]) => {
    const own = withinSubsystems(
      members.map(({ row }) => row),
      [subsystem],
      rates,
    );
    return { subsystem, rows: own, minutes: sum(own.map((row) => reviewMinutes(row) ?? 0)) };
  });
  return groups.sort((a, b) => b.minutes - a.minutes || a.subsystem.localeCompare(b.subsystem, "en"));
}

/** `flatMap`, which V8 runs several times slower than this. */
function gather<Item, Part>(items: Item[], partsOf: (item: Item) => Part[]): Part[] {
  const parts: Part[] = [];
  for (const item of items) for (const part of partsOf(item)) parts.push(part);
  return parts;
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
