import { z } from "zod";
import {
  type BurdenRow,
  daysOnEachSide,
  daysToFirstReview,
  FATES,
  type Fate,
  reviewMinutes,
} from "@/lib/cost/burden-row";
import { type Effort, loggedMinutes, totalMinutes, totalMoney } from "@/lib/cost/ledger";
import { moneyToNumber } from "@/lib/cost/money";
import { bothSides, type Ratio } from "@/lib/cost/series-cost";
import { sum } from "@/lib/cost/statistics";
import { writeCsv } from "@/lib/csv/write";
import { type BurdenData, burdenData, burdenFilterSchema, rowsMatching } from "./burden-rows";

const FIGURES = [
  "reviewMinutes",
  "generationMinutes",
  "lines",
  "reviewMails",
  "daysToFirstReview",
  "queueAge",
  "turnaroundDays",
  "reviewDays",
  "generationMoney",
  "reviewMoney",
] as const;

export type SeriesFigure = (typeof FIGURES)[number];

/** The ways to set generation against review, the most telling first. The last two need only mail. */
export const COMPARISONS = {
  minutes: ["generationMinutes", "reviewMinutes"],
  money: ["generationMoney", "reviewMoney"],
  days: ["turnaroundDays", "reviewDays"],
  lines: ["lines", "reviewMinutes"],
} as const satisfies Record<string, [SeriesFigure, SeriesFigure]>;

export type ComparisonName = keyof typeof COMPARISONS;

export const comparisonField = z.enum(Object.keys(COMPARISONS) as ComparisonName[]);

export const burdenSeriesSchema = burdenFilterSchema.extend({
  sort: z.enum(FIGURES).default("reviewMinutes"),
  order: z.enum(["asc", "desc"]).default("desc"),
  known: z.enum(FIGURES).optional().describe("Only series of which this figure is known."),
  compare: comparisonField.optional().describe("Only series of which both sides are known by this measure."),
});

export type SeriesBurden = Record<SeriesFigure, number | null> & {
  id: number;
  title: string;
  subsystems: string[];
  aiDisclosed: boolean;
  isSample: boolean;
  fate: Fate;
  versions: number;
  patches: number;
  lines: number;
  reviewMails: number;
  reviewWords: number;
  loggedMinutes: number | null;
  estimatedMinutes: number | null;
  timeRatio: Ratio | null;
};

export function pairOf(row: SeriesBurden, name: ComparisonName): { generation: number; review: number } | null {
  const [generation, review] = COMPARISONS[name].map((figure) => row[figure]);
  return typeof generation === "number" && typeof review === "number" ? { generation, review } : null;
}

/** The rows behind every chart of the burden report. Unknown values sort last, in either order. */
function sortedSeries(
  data: BurdenData,
  { sort, order, known, compare, ...filter }: z.output<typeof burdenSeriesSchema>,
): { rows: SeriesBurden[]; allSubsystems: string[]; currency: string } {
  const rank = (row: SeriesBurden): number => {
    const value = row[sort];
    return value === null ? Number.MAX_VALUE : order === "asc" ? value : -value;
  };
  const rows = rowsMatching(data, filter)
    .map((row) => summariseSeries(row, data))
    .filter((row) => (!known || row[known] !== null) && (!compare || pairOf(row, compare)))
    .sort((a, b) => rank(a) - rank(b) || a.id - b.id);
  return { rows, allSubsystems: data.allSubsystems, currency: data.costing.currency };
}

export const burdenSeriesLists = burdenData.report(sortedSeries);

export const burdenSeries = burdenSeriesLists.exact;

/** A sum that leaves out unpriced time or tokens would flatter its side. */
function wholeMoney(effort: Effort): number | null {
  const money = effort.fullyPriced ? totalMoney(effort) : null;
  return money === null ? null : moneyToNumber(money);
}

export function summariseSeries(row: BurdenRow, { isSample, costing }: BurdenData): SeriesBurden {
  const { versions } = row;
  const { generation, review } = bothSides(
    versions.flatMap(({ entries }) => entries),
    costing,
  );
  return {
    ...row,
    ...daysOnEachSide(row),
    isSample,
    versions: versions.length,
    patches: sum(versions.map((version) => version.patches.length)),
    lines: sum(versions.map((version) => version.lines)),
    reviewMails: sum(versions.map((version) => version.work.mails)),
    reviewWords: sum(versions.map((version) => version.work.words)),
    reviewMinutes: reviewMinutes(row),
    loggedMinutes: loggedMinutes(review),
    estimatedMinutes: review.minutes.estimated,
    generationMinutes: totalMinutes(generation),
    generationMoney: wholeMoney(generation),
    reviewMoney: wholeMoney(review),
    daysToFirstReview: daysToFirstReview(row),
  };
}

export function burdenSeriesCsv({ rows, currency }: { rows: SeriesBurden[]; currency: string }): string {
  return writeCsv(
    [
      ...["Id", "Series", "Subsystems", "Fate", "AI disclosed", "Versions", "Lines posted", "Review mails"],
      ...["Review words", "Logged review minutes", "Estimated review minutes", "Generation minutes"],
      ...[
        "Median days to first review",
        "Days in the queue",
        "Patches posted",
        "Days with the author",
        "Days in review",
      ],
      ...[`Generation, ${currency}`, `Review, ${currency}`],
    ],
    rows.map((row) => [
      ...[row.id, row.title, row.subsystems.join(" "), FATES[row.fate], row.aiDisclosed, row.versions, row.lines],
      ...[row.reviewMails, row.reviewWords, row.loggedMinutes, row.estimatedMinutes, row.generationMinutes],
      ...[row.daysToFirstReview, row.queueAge, row.patches, row.turnaroundDays, row.reviewDays],
      ...[row.generationMoney, row.reviewMoney],
    ]),
  );
}
