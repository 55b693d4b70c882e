import { isQuiet, STALE_DAYS } from "@/lib/series/queue";
import { daysBetween } from "./duration";
import { daysInReview, lastActivity } from "./elapsed";
import { type Rates, totalMinutes } from "./ledger";
import { bothSides, type Costing, costOfSeries, type SeriesCost, type VersionCost } from "./series-cost";
import type { SeriesHistory } from "./series-history";
import { median, sum, sumKnown } from "./statistics";

/** A series' fate, with an unknown one told apart by whether the series is still alive. */
export const FATES = {
  merged: "Merged",
  partly_merged: "Partly merged",
  open: "Still open",
  turned_down: "Not merged",
  quiet: "Unknown",
} as const;
export type Fate = keyof typeof FATES;

/** A series with the versions that fall in the period asked for, and their share in the subsystems asked for. */
export type BurdenRow = Pick<SeriesCost, "id" | "title" | "subsystems" | "aiDisclosed" | "versions" | "timeRatio"> & {
  fate: Fate;
  /** Days since its latest version was posted, while the next move is a reviewer's. */
  queueAge: number | null;
};

export function burdenRow(history: SeriesHistory, costing: Costing): BurdenRow {
  const { id, title, subsystems, aiDisclosed, versions, timeRatio, fate, isWaiting } = costOfSeries(history, costing);
  const isStale = isQuiet(lastActivity(history), costing.asOf);
  const latest = versions.at(-1);
  return {
    ...{ id, title, subsystems, aiDisclosed, versions, timeRatio },
    fate: fate === "unknown" ? (isStale ? "quiet" : "open") : fate === "not_merged" ? "turned_down" : fate,
    queueAge: latest && isWaiting && !isStale ? Math.max(0, daysBetween(latest.postedAt, costing.asOf)) : null,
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

/** Keeps the series that have a patch in these subsystems, each with those patches' share of its costs. */
export function withinSubsystems(rows: BurdenRow[], names: string[], rates: Rates): BurdenRow[] {
  const isNamed = ({ subsystem }: { subsystem: string }): boolean => names.includes(subsystem);
  return rows
    .filter((row) => row.subsystems.some((name) => names.includes(name)))
    .map((row) => {
      if (row.subsystems.every((name) => names.includes(name))) return row;
      const versions = row.versions.map((version) => {
        const [entries, patches] = [version.entries.filter(isNamed), version.patches.filter(isNamed)];
        return {
          ...version,
          entries,
          patches,
          lines: sum(patches.map(({ lines }) => lines)),
          ...bothSides(entries, rates),
        };
      });
      return { ...row, versions, timeRatio: null };
    });
}

/** The series that waited for a first review at a past moment, with the age that they had then. */
export function queuedAt(rows: BurdenRow[], moment: Date): BurdenRow[] {
  return rows.flatMap((row) => {
    const waiting = row.versions.findLast(({ postedAt, elapsed }) => {
      const age = daysBetween(postedAt, moment);
      return age >= 0 && elapsed.waiting !== null && age <= Math.min(elapsed.waiting, STALE_DAYS);
    });
    return waiting ? { ...row, queueAge: daysBetween(waiting.postedAt, moment) } : [];
  });
}

export function reviewMinutes({ versions }: BurdenRow): number | null {
  return sumKnown(versions.map((version) => totalMinutes(version.review)));
}

/** The median over its versions. */
export function daysToFirstReview({ versions }: BurdenRow): number | null {
  return median(versions.flatMap((version) => version.elapsed.toFirstReview ?? []));
}

/** Days with the author between versions, and days with the reviewers. The first needs a second version. */
export function daysOnEachSide({ versions }: { versions: Pick<VersionCost, "elapsed">[] }): {
  turnaroundDays: number | null;
  reviewDays: number | null;
} {
  return {
    turnaroundDays: sumKnown(versions.map(({ elapsed }) => elapsed.turnaround)),
    reviewDays: sumKnown(versions.map(({ elapsed }) => daysInReview(elapsed))),
  };
}
