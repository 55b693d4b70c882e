import { isQuiet, STALE_DAYS } from "@/lib/series/queue";
import { daysBetween } from "./duration";
import { lastActivity } from "./elapsed";
import { type Activity, type Effort, effortOf, peoplesMinutes, type Rates, totalMinutes } from "./ledger";
import { type Costing, costOfSeries, type SeriesCost, type VersionCost } from "./series-cost";
import type { SeriesHistory } from "./series-history";
import { type Spread, share, spread, sum, sumKnown } from "./statistics";

export const NO_SUBSYSTEM = "(none)";

export const FATES = { merged: "Merged", open: "Still open", turned_down: "Not merged", quiet: "Unknown" } as const;
export type Fate = keyof typeof FATES;

/** A series with the versions that fall in the period asked for. */
export type BurdenRow = Pick<SeriesCost, "id" | "title" | "subsystems" | "aiDisclosed" | "versions" | "timeRatio"> & {
  fate: Fate;
  /** Days since its latest version was posted, while the next move is a reviewer's. */
  queueAge: number | null;
};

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
  lines: number;
  generation: Effort;
  review: Effort;
  minutesByFate: Record<Fate, number>;
  minutesByActivity: Partial<Record<Activity, number>>;
  /** Of review time: on series that are known not to have merged. Silence is not counted. */
  neverMergedShare: number | null;
  mergedSeries: number;
  minutesPerSeries: Spread;
  minutesPerHundredLines: Spread;
  versionsPerSeries: Spread;
  daysToFirstReview: Spread;
  queueAge: Spread;
  concentration: Concentration;
};

export function burdenRow(history: SeriesHistory, costing: Costing): BurdenRow {
  const { id, title, subsystems, aiDisclosed, versions, timeRatio, standing } = costOfSeries(history, costing);
  const isStale = isQuiet(lastActivity(history), costing.asOf);
  const fate = standing === "merged" || standing === "turned_down" ? standing : isStale ? "quiet" : "open";
  const latest = versions.at(-1);
  const queued = latest && !isStale && (history.isWaiting ?? standing === "new");
  return {
    id,
    title,
    aiDisclosed,
    versions,
    timeRatio,
    fate,
    subsystems: subsystems.length > 0 ? subsystems : [NO_SUBSYSTEM],
    queueAge: queued ? Math.max(0, daysBetween(latest.postedAt, costing.asOf)) : null,
  };
}

/** Keeps the versions posted from `from` up to, but not at, `until`, and the series that have any. */
export function postedWithin(rows: BurdenRow[], from: Date | null, until: Date | null): BurdenRow[] {
  const [start, end] = [from?.getTime() ?? -Infinity, until?.getTime() ?? Infinity];
  const isWithin = ({ postedAt }: VersionCost): boolean => postedAt.getTime() >= start && postedAt.getTime() < end;
  return rows
    .filter((row) => row.versions.some(isWithin))
    .map((row) => {
      if (row.versions.every(isWithin)) return row;
      const versions = row.versions.filter(isWithin);
      const queueAge = versions.at(-1) === row.versions.at(-1) ? row.queueAge : null;
      return { ...row, versions, queueAge, timeRatio: null };
    });
}

/** The ages, at a past moment, of the versions that then waited for their first review. */
export function queueAgeAt(rows: BurdenRow[], moment: Date): Spread {
  const ages: number[] = [];
  for (const row of rows) {
    for (const { postedAt, elapsed } of row.versions) {
      const age = daysBetween(postedAt, moment);
      if (age >= 0 && elapsed.waiting !== null && age <= Math.min(elapsed.waiting, STALE_DAYS)) ages.push(age);
    }
  }
  return spread(ages);
}

export function reviewMinutes(versions: VersionCost[]): number | null {
  return sumKnown(versions.map((version) => totalMinutes(version.review)));
}

export function burdenOf(rows: BurdenRow[], rates: Rates): Burden {
  const versions = gather(rows, (row) => row.versions);
  const entries = gather(versions, (version) => version.entries);
  const reviewing = entries.filter((entry) => entry.side === "review");
  const minutesOn = (fate: Fate): number =>
    reviewMinutes(gather(rows, (row) => (row.fate === fate ? row.versions : []))) ?? 0;
  const [turnedDown, quiet] = [minutesOn("turned_down"), minutesOn("quiet")];
  return {
    series: rows.length,
    postings: versions.length,
    lines: sum(versions.map((version) => version.lines)),
    generation: effortOf(
      entries.filter((entry) => entry.side === "generation"),
      rates,
    ),
    review: effortOf(reviewing, rates),
    minutesByFate: { merged: minutesOn("merged"), open: minutesOn("open"), turned_down: turnedDown, quiet },
    minutesByActivity: Object.fromEntries(totals(reviewing.map((entry) => [entry.activity, peoplesMinutes(entry)]))),
    neverMergedShare: share(turnedDown, reviewMinutes(versions)),
    mergedSeries: rows.filter((row) => row.fate === "merged").length,
    minutesPerSeries: spread(rows.map((row) => reviewMinutes(row.versions))),
    minutesPerHundredLines: spread(versions.map(({ review, lines }) => share(totalMinutes(review), lines / 100))),
    versionsPerSeries: spread(rows.map((row) => row.versions.length)),
    daysToFirstReview: spread(versions.map((version) => version.elapsed.toFirstReview)),
    queueAge: spread(rows.map((row) => row.queueAge)),
    concentration: concentrationOf([
      ...totals(reviewing.map((entry) => [entry.person, peoplesMinutes(entry)])).values(),
    ]),
  };
}

/** A series in two subsystems is in both groups, so totals come from `burdenOf(rows)`, never from adding these. */
export function burdenBySubsystem(rows: BurdenRow[], rates: Rates): (Burden & { subsystem: string })[] {
  const names = [...new Set(rows.flatMap((row) => row.subsystems))].sort();
  const groups = names.map((subsystem) => {
    const own = rows.filter((row) => row.subsystems.includes(subsystem));
    return { subsystem, ...burdenOf(own, rates) };
  });
  return groups.sort((a, b) => (totalMinutes(b.review) ?? -1) - (totalMinutes(a.review) ?? -1));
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
