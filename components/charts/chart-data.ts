import { sum } from "@/lib/cost/statistics";
import { writeCsv } from "@/lib/csv/write";

/** A theme colour. Each comes with its own shade and marker, so that colour never carries meaning alone. */
export type Tone = 1 | 2 | 3 | 4 | 5;

export type ChartSeries = {
  key: string;
  label: string;
  /** By default, the series' position. */
  tone?: Tone;
  /** Named as an estimate in the legend, the table and the CSV. */
  estimated?: boolean;
  /** When it is not the chart's. */
  unit?: string;
};

export type ChartRow = {
  label: string;
  /** By series key. Null is unknown and says so; a missing key does not apply to this row. */
  values: Record<string, number | null | undefined>;
  /** Where a click on this row leads. */
  href?: string;
  /** How many cases stand behind this row. */
  count?: number;
};

/** Plain data, so that a server component can pass it. */
export type ChartData = {
  title: string;
  /** Such as "days" or "hours". With "%", values run from 0 to 100. */
  unit: string;
  /** What one row is, such as "Subsystem" or "Month". */
  category: string;
  series: ChartSeries[];
  rows: ChartRow[];
};

export type ChartProps = ChartData & {
  /** The sample size with its noun, such as "568 postings". */
  sample: string;
  /** How to read the chart, in a sentence. */
  description?: string;
  /** The page that lists every row behind the chart. */
  rowsHref?: string;
  /** What to do to get data here; shown when no value is known. */
  empty?: string;
  /** Draws only the first rows. The table and the CSV hold them all. */
  maxRows?: number;
  /** Of the plot, in pixels. */
  height?: number;
  className?: string;
};

const MAX_STEPS = 5;

export function toneOf(series: ChartSeries, position: number): Tone {
  return series.tone ?? (((position % 5) + 1) as Tone);
}

export function seriesName({ label, estimated }: ChartSeries): string {
  return estimated && !/estimate/i.test(label) ? `${label} (estimated)` : label;
}

export function hasValues({ rows, series }: ChartData): boolean {
  return rows.some((row) => series.some(({ key }) => typeof row.values[key] === "number"));
}

export function formatValue(value: number | null | undefined, unit: string): string {
  if (value === undefined) return "";
  if (value === null) return "unknown";
  const size = Math.abs(value);
  const digits = size > 0 && size < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: size < 100 ? 1 : 0 };
  return value.toLocaleString("en-US", digits) + (unit === "%" ? "%" : "");
}

export function formatTick(value: number, unit: string): string {
  return (
    value.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 3 }) + (unit === "%" ? "%" : "")
  );
}

/** Round steps from 0 that end just above the largest value. */
export function valueTicks({ rows, series, unit }: ChartData, stacked: boolean): number[] {
  if (unit === "%") return [0, 25, 50, 75, 100];
  const cells = rows.map((row) => series.map(({ key }) => row.values[key] ?? 0));
  const largest = Math.max(0, ...(stacked ? cells.map(sum) : cells.flat())) || 1;
  const rough = Math.max(largest / MAX_STEPS, cells.flat().every(Number.isInteger) ? 1 : 0);
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= rough) ?? 10);
  return Array.from({ length: Math.ceil(largest / step) + 1 }, (_, index) => Number((index * step).toPrecision(12)));
}

export function chartCsv({ category, series, rows, unit }: ChartData): string {
  const counted = rows.some((row) => row.count !== undefined);
  return writeCsv(
    [category, ...series.map((one) => `${seriesName(one)}, ${one.unit ?? unit}`), ...(counted ? ["Sample size"] : [])],
    rows.map((row) => [row.label, ...series.map(({ key }) => row.values[key]), ...(counted ? [row.count] : [])]),
  );
}
