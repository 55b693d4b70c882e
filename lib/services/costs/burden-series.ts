import { z } from "zod";
import { COMPARISONS, type ComparisonName, FATES, type Fate } from "@/lib/cost/burden";
import type { Ratio } from "@/lib/cost/series-cost";
import { writeCsv } from "@/lib/csv/write";
import { burdenSubsystems, seriesBurdens } from "@/lib/db/queries/burden";
import { COST_VERSION } from "@/lib/db/queries/data-version";
import { keptReport } from "@/lib/services/kept-reports";
import { type Paging, sliceOf } from "@/lib/services/paging";
import { burdenFilterSchema, scopeOf } from "./burden-scope";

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

type SeriesList = { items: SeriesBurden[]; total: number; allSubsystems: string[]; currency: string };

/** The rows behind every chart of the burden report: one page, or all of them. */
export const burdenSeries = keptReport<z.output<typeof burdenSeriesSchema> & { paging?: Paging }, SeriesList>(
  "burden by series",
  COST_VERSION,
  async (db, { sort, order, known, compare, paging, ...filter }, version) => {
    const { scope, costing } = await scopeOf(db, filter, version);
    const needed = [...(known ? [known] : []), ...(compare ? COMPARISONS[compare] : [])];
    const slice = paging ? sliceOf(paging) : { skip: 0, take: null };
    const [list, allSubsystems] = await Promise.all([
      seriesBurdens<SeriesBurden>(db, scope, { sort, order, known: needed, ...slice }),
      burdenSubsystems(db, scope),
    ]);
    return { ...list, allSubsystems, currency: costing.currency };
  },
);

export function burdenSeriesCsv({ items, currency }: SeriesList): string {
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
    items.map((row) => [
      ...[row.id, row.title, row.subsystems.join(" "), FATES[row.fate], row.aiDisclosed, row.versions, row.lines],
      ...[row.reviewMails, row.reviewWords, row.loggedMinutes, row.estimatedMinutes, row.generationMinutes],
      ...[row.daysToFirstReview, row.queueAge, row.patches, row.turnaroundDays, row.reviewDays],
      ...[row.generationMoney, row.reviewMoney],
    ]),
  );
}
