import { z } from "zod";
import { type BurdenRow, FATES, type Fate, reviewMinutes } from "@/lib/cost/burden";
import { loggedMinutes, totalMinutes } from "@/lib/cost/ledger";
import type { Ratio } from "@/lib/cost/series-cost";
import { median, sum, sumKnown } from "@/lib/cost/statistics";
import { writeCsv } from "@/lib/csv/write";
import { type BurdenData, burdenData, burdenFilterSchema, rowsMatching } from "./burden-rows";

const SORTS = ["reviewMinutes", "generationMinutes", "lines", "reviewMails", "daysToFirstReview", "queueAge"] as const;

export const burdenSeriesSchema = burdenFilterSchema.extend({
  sort: z.enum(SORTS).default("reviewMinutes"),
  order: z.enum(["asc", "desc"]).default("desc"),
});

export type SeriesBurden = Record<(typeof SORTS)[number], number | null> & {
  id: number;
  title: string;
  subsystems: string[];
  aiDisclosed: boolean;
  isSample: boolean;
  fate: Fate;
  versions: number;
  lines: number;
  reviewMails: number;
  reviewWords: number;
  loggedMinutes: number | null;
  estimatedMinutes: number | null;
  timeRatio: Ratio | null;
};

/** The rows behind every chart of the burden report. Unknown values sort last, in either order. */
function sortedSeries(
  { rows, isSample, allSubsystems }: BurdenData,
  query: z.output<typeof burdenSeriesSchema>,
): { rows: SeriesBurden[]; allSubsystems: string[] } {
  const rank = (row: SeriesBurden): number => {
    const value = row[query.sort];
    return value === null ? Number.MAX_VALUE : query.order === "asc" ? value : -value;
  };
  const summaries = rowsMatching(rows, query).map((row) => summariseSeries(row, isSample));
  return { rows: summaries.sort((a, b) => rank(a) - rank(b) || a.id - b.id), allSubsystems };
}

export const burdenSeriesLists = burdenData.report(sortedSeries);

export const burdenSeries = burdenSeriesLists.exact;

export function summariseSeries({ versions, ...row }: BurdenRow, isSample: boolean): SeriesBurden {
  return {
    ...row,
    isSample,
    versions: versions.length,
    lines: sum(versions.map((version) => version.lines)),
    reviewMails: sum(versions.map((version) => version.work.mails)),
    reviewWords: sum(versions.map((version) => version.work.words)),
    reviewMinutes: reviewMinutes(versions),
    loggedMinutes: sumKnown(versions.map((version) => loggedMinutes(version.review))),
    estimatedMinutes: sumKnown(versions.map((version) => version.review.minutes.estimated)),
    generationMinutes: sumKnown(versions.map((version) => totalMinutes(version.generation))),
    daysToFirstReview: median(versions.flatMap((version) => version.elapsed.toFirstReview ?? [])),
  };
}

export function burdenSeriesCsv(rows: SeriesBurden[]): string {
  return writeCsv(
    [
      ...["Id", "Series", "Subsystems", "Fate", "AI disclosed", "Versions", "Lines posted", "Review mails"],
      ...["Review words", "Logged review minutes", "Estimated review minutes", "Generation minutes"],
      ...["Median days to first review", "Days in the queue"],
    ],
    rows.map((row) => [
      ...[row.id, row.title, row.subsystems.join(" "), FATES[row.fate], row.aiDisclosed, row.versions, row.lines],
      ...[row.reviewMails, row.reviewWords, row.loggedMinutes, row.estimatedMinutes, row.generationMinutes],
      ...[row.daysToFirstReview, row.queueAge],
    ]),
  );
}
