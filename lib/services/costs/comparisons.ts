import { median } from "@/lib/cost/statistics";
import { type BurdenFilter, burdenData, rowsMatching } from "./burden-rows";
import { COMPARISONS, type ComparisonName, pairOf, type SeriesBurden, summariseSeries } from "./burden-series";

/** With fewer series than this, a better measure says less than one that the mail gives for all. */
const ENOUGH_SERIES = 8;
/** More would only overlap. */
const MOST_MARKS = 600;

export type ComparedSeries = Pick<SeriesBurden, "id" | "title" | "fate" | "aiDisclosed"> & {
  generation: number;
  review: number;
};

export type Comparison = {
  name: ComparisonName;
  /** How many series each comparison knows both sides of. */
  counts: Record<ComparisonName, number>;
  /** The latest of those. */
  series: ComparedSeries[];
  /** Over them all. `ratio` is review for each unit of generation, among the series that have some of both. */
  medians: { generation: number | null; review: number | null; ratio: number | null };
};

/** Generation against review for each series, by the measure that is asked for, else by the best that says enough. */
export const comparisons = burdenData.report(
  (data, { compare, ...filter }: BurdenFilter & { compare?: ComparisonName }): Comparison => {
    const rows = rowsMatching(data, filter).sort(
      (a, b) => +(b.versions.at(-1)?.postedAt ?? 0) - +(a.versions.at(-1)?.postedAt ?? 0),
    );
    const summaries = rows.map((row) => summariseSeries(row, data));
    const comparedBy = (name: ComparisonName): ComparedSeries[] =>
      summaries.flatMap((row) => {
        const pair = pairOf(row, name);
        return pair ? { id: row.id, title: row.title, fate: row.fate, aiDisclosed: row.aiDisclosed, ...pair } : [];
      });
    const names = Object.keys(COMPARISONS) as ComparisonName[];
    const counts = Object.fromEntries(names.map((name) => [name, comparedBy(name).length])) as Comparison["counts"];
    const most = Math.max(...Object.values(counts));
    const name = compare ?? names.find((one) => counts[one] >= Math.max(1, Math.min(ENOUGH_SERIES, most))) ?? "lines";
    const series = comparedBy(name);
    const medians = {
      generation: median(series.map(({ generation }) => generation)),
      review: median(series.map(({ review }) => review)),
      ratio: median(
        series.flatMap(({ generation, review }) => (generation > 0 && review > 0 ? review / generation : [])),
      ),
    };
    return { name, counts, series: series.slice(0, MOST_MARKS), medians };
  },
);
