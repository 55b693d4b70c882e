import { groupBy } from "@/lib/collections";
import { type Burden, burdenOf, type ComparisonName } from "@/lib/cost/burden";
import { daysBetween } from "@/lib/cost/duration";
import { checkFormula, type FormulaInUse } from "@/lib/cost/estimate";
import { totalMinutes } from "@/lib/cost/ledger";
import { type Period, type Periods, periodsCovering } from "@/lib/cost/periods";
import type { Costing } from "@/lib/cost/series-cost";
import { sum } from "@/lib/cost/statistics";
import type { Database } from "@/lib/db/client";
import {
  type BurdenScope,
  burdenSubsystems,
  type Measured,
  measuresOf,
  postedVersions,
  queueAgesAt,
  seriesBurdens,
  sumsByGroup,
} from "@/lib/db/queries/burden";
import { COST_VERSION } from "@/lib/db/queries/data-version";
import { keptReport } from "@/lib/services/kept-reports";
import { DAY_MS } from "@/lib/text/dates";
import { type BurdenFilter, scopeOf } from "./burden-scope";
import type { SeriesBurden } from "./burden-series";
import { loadLoggedSamples } from "./load-history";

/** With fewer series than this, a better measure says less than one that the mail gives for all. */
const ENOUGH_SERIES = 8;
/** More would only overlap. */
const MOST_MARKS = 400;
const COSTLIEST_SERIES = 8;
const YEAR_DAYS = 366;

export type BurdenReport = {
  total: Burden;
  /** Their times add up to the total. `trend` has the review minutes of each period. */
  subsystems: (Burden & { subsystem: string; trend: number[] })[];
  periodUnit: Periods["unit"];
  /** By when a version was posted; but `queueAge` is of the queue at the period's end. */
  periods: (Burden & Period)[];
  /** The review minutes of as long a time before, if the mail reaches back that far: the same days a year earlier, for most of a year. */
  earlier: { minutes: number; isYearBefore: boolean } | null;
  costliest: SeriesBurden[];
  disclosed: Burden;
  undisclosed: Burden;
  /** Whatever the filter. */
  allSubsystems: string[];
  firstPostedAt: Date | null;
  lastPostedAt: Date | null;
  /** Waits are measured up to here: now, or the end of an archive. */
  asOf: Date;
  estimate: FormulaInUse;
  currency: string;
  isSample: boolean;
};

/** Generation against review by one measure, and how many series each measure knows both sides of. */
export type Comparison = Omit<Measured, "count"> & { counts: Record<ComparisonName, number> };

async function earlierReview(db: Database, { from, until, ...scope }: BurdenScope): Promise<BurdenReport["earlier"]> {
  if (!from) return null;
  const days = daysBetween(from, until ?? scope.asOf);
  const isYearBefore = days > YEAR_DAYS - 35 && days <= YEAR_DAYS;
  const shifted = (date: Date): number => +date - (isYearBefore ? 365 : days) * DAY_MS;
  const before = await postedVersions(db, scope);
  if (!before.some(({ ms }) => ms < shifted(from))) return null;
  const within = before.filter(({ ms }) => ms >= shifted(from) && ms < shifted(until ?? scope.asOf));
  return { minutes: sum(within.map(({ minutes }) => minutes)), isYearBefore };
}

async function addUp(db: Database, scope: BurdenScope, costing: Costing): Promise<BurdenReport> {
  const { asOf, isSample } = scope;
  const [versions, earlier, allSubsystems, samples, costliest] = await Promise.all([
    postedVersions(db, scope),
    earlierReview(db, scope),
    burdenSubsystems(db, scope),
    loadLoggedSamples(db),
    seriesBurdens<SeriesBurden>(db, scope, {
      sort: "reviewMinutes",
      order: "desc",
      known: [],
      skip: 0,
      take: COSTLIEST_SERIES,
    }),
  ]);
  const dates = versions.map(({ ms }) => new Date(ms));
  const { unit, periods } = periodsCovering(dates);
  const [starts, ends] = [
    periods.map(({ from }) => from),
    periods.map(({ until }) => new Date(Math.min(+until, +asOf))),
  ];
  const [sums, queues] = await Promise.all([sumsByGroup(db, scope, starts), queueAgesAt(db, scope, ends)]);
  const tallies = groupBy(sums.tallies, ({ group }) => group);
  const figures = new Map(sums.figures.map((one) => [one.group, one]));
  const burdenIn = (group: string): Burden => burdenOf(costing, figures.get(group), tallies.get(group));
  const trends = new Map(sums.trends.map(({ subsystem, period, minutes }) => [`${period} ${subsystem}`, minutes]));
  return {
    ...{ allSubsystems, isSample, asOf, earlier, periodUnit: unit, currency: costing.currency },
    total: burdenIn("total"),
    subsystems: allSubsystems
      .filter((subsystem) => figures.has(`subsystem ${subsystem}`))
      .map((subsystem) => {
        const trend = periods.map((_, index) => trends.get(`${index + 1} ${subsystem}`) ?? 0);
        return { subsystem, ...burdenIn(`subsystem ${subsystem}`), trend };
      })
      .sort((a, b) => (totalMinutes(b.review) ?? 0) - (totalMinutes(a.review) ?? 0)),
    periods: periods.map((period, index) => ({ ...period, ...burdenIn(`period ${index + 1}`), ...queues[index] })),
    costliest: costliest.items,
    disclosed: burdenIn("disclosed true"),
    undisclosed: burdenIn("disclosed false"),
    firstPostedAt: dates[0] ?? null,
    lastPostedAt: dates.at(-1) ?? null,
    estimate: checkFormula(costing.formula, samples),
  };
}

/** By the measure that is asked for, else by the best that says enough. */
async function compare(db: Database, scope: BurdenScope, asked?: ComparisonName): Promise<Comparison> {
  const measures = await measuresOf(db, scope, MOST_MARKS);
  const enough = Math.max(1, Math.min(ENOUGH_SERIES, Math.max(...measures.map(({ count }) => count))));
  const chosen = measures.find(({ name, count }) => (asked ? name === asked : count >= enough)) ?? measures.at(-1);
  const counts = Object.fromEntries(measures.map(({ name, count }) => [name, count])) as Comparison["counts"];
  return { ...(chosen as Measured), counts };
}

export const burdenReport = keptReport("burden", COST_VERSION, async (db, filter: BurdenFilter, version) => {
  const { scope, costing } = await scopeOf(db, filter, version);
  return addUp(db, scope, costing);
}).exact;

/** The report and its chart of series, as the pages show them. */
export const burdenCharts = keptReport(
  "burden charts",
  COST_VERSION,
  async (db, { measure, ...filter }: BurdenFilter & { measure?: ComparisonName }, version) => {
    const { scope, costing } = await scopeOf(db, filter, version);
    const [report, comparison] = await Promise.all([addUp(db, scope, costing), compare(db, scope, measure)]);
    return { report, comparison };
  },
);
