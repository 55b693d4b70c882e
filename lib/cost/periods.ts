import { daysBetween } from "./duration";

/** From `from` up to, but not at, `until`. */
export type Period = { label: string; from: Date; until: Date };

export type Periods = { unit: "week" | "month" | "quarter" | "year"; periods: Period[] };

export const EARLIER = "Earlier";

const STRAY_SHARE = 0.1;
const MIN_STRAY_DAYS = 60;
const MONTHS_IN = { month: 1, quarter: 3, year: 12 } as const;
const MONTH_NAME = new Intl.DateTimeFormat("en-US", { month: "short", timeZone: "UTC" });

/**
 * Unbroken UTC periods that cover the dates, in the finest unit that still makes a readable chart.
 * A few dates from long before the rest share one period, "Earlier", so that they do not squeeze the others.
 */
export function periodsCovering(dates: Date[]): Periods {
  const sorted = dates.toSorted((a, b) => a.getTime() - b.getTime());
  const [oldest, last, bulkStart] = [sorted[0], sorted.at(-1), sorted[Math.floor(sorted.length * STRAY_SHARE)]];
  if (!oldest || !last || !bulkStart) return { unit: "month", periods: [] };
  const reach = Math.max(daysBetween(bulkStart, last) / 2, MIN_STRAY_DAYS);
  const first = sorted.find((date) => daysBetween(date, bulkStart) <= reach) ?? oldest;
  const days = daysBetween(first, last);
  const unit = days <= 100 ? "week" : days <= 800 ? "month" : days <= 2400 ? "quarter" : "year";
  const start = startOf(first, unit, 0);
  const periods: Period[] = oldest < start ? [{ label: EARLIER, from: oldest, until: start }] : [];
  for (let from = start; from <= last; from = startOf(from, unit, 1)) {
    periods.push({ label: labelOf(from, unit), from, until: startOf(from, unit, 1) });
  }
  return { unit, periods };
}

function startOf(date: Date, unit: Periods["unit"], periodsLater: number): Date {
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
  if (unit !== "week")
    return new Date(Date.UTC(year, month - (month % MONTHS_IN[unit]) + periodsLater * MONTHS_IN[unit]));
  const sinceMonday = (date.getUTCDay() + 6) % 7;
  return new Date(Date.UTC(year, month, date.getUTCDate() - sinceMonday + periodsLater * 7));
}

function labelOf(from: Date, unit: Periods["unit"]): string {
  const year = from.getUTCFullYear();
  if (unit === "week") return `${from.getUTCDate()} ${MONTH_NAME.format(from)}`;
  if (unit === "month") return `${MONTH_NAME.format(from)} ${year}`;
  return unit === "quarter" ? `Q${from.getUTCMonth() / 3 + 1} ${year}` : `${year}`;
}
