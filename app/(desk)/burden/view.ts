import { z } from "zod";
import { type RouteProps, readQuery } from "@/app/page-input";
import type { ChartSeries } from "@/components/charts/chart-data";
import { hrefWithQuery, type RowsQuery } from "@/components/charts/rows-href";
import type { Viewer } from "@/lib/auth/session";
import { FATES, type Fate } from "@/lib/cost/burden";
import { type BurdenReport, burdenCharts, type Comparison } from "@/lib/services/costs/burden-report";
import { type BurdenFilter, burdenFilterSchema } from "@/lib/services/costs/burden-scope";
import { comparisonField } from "@/lib/services/costs/burden-series";
import { queueMoment } from "@/lib/services/postings/queue";
import { followedWithSeries } from "@/lib/services/series/list-series";

export const ALL = "all";

export const PERIODS = {
  "12m": "Last 12 months",
  "3m": "Last 3 months",
  "24m": "Last 24 months",
  all: "All time",
} as const;

const querySchema = burdenFilterSchema.extend({
  period: z.enum(Object.keys(PERIODS) as (keyof typeof PERIODS)[]).default("12m"),
  compare: comparisonField.optional(),
});

export type BurdenQuery = z.output<typeof querySchema>;

export type BurdenView = {
  /** As it is in the address. */
  query: BurdenQuery;
  /** With the reader's subsystems and the period filled in. */
  filter: BurdenFilter;
  /** Those that the reader follows, if any has a series. */
  followed: string[];
  report: BurdenReport;
  comparison: Comparison;
  outdatedAt: Date | null;
};

const TONES = { merged: 3, partly_merged: 2, open: 1, turned_down: 4, quiet: 5 } as const;

export const FATE_SERIES: (ChartSeries & { key: Fate; tone: ChartSeries["tone"] & {} })[] = (
  Object.keys(FATES) as Fate[]
).map((key) => ({ key, label: FATES[key], tone: TONES[key] }));

/** The series behind a figure. */
export function rowsHref(filter: BurdenFilter, narrowed: RowsQuery = {}, path = "/burden/series"): string {
  return hrefWithQuery(path, { ...filter, ...narrowed });
}

/** A page of charts for exactly this filter, whatever that page's defaults are. */
export function chartsHref(filter: BurdenFilter, path = "/burden"): string {
  return hrefWithQuery(path, { ...filter, subsystem: filter.subsystem ?? ALL, period: filter.from ? null : ALL });
}

export function subsystemHref(subsystem: string, query: BurdenQuery): string {
  return hrefWithQuery(`/burden/subsystems/${encodeURIComponent(subsystem)}`, {
    ...query,
    subsystem: null,
    compare: null,
  });
}

/** Unless the address says otherwise: the reader's subsystems, and the twelve calendar months up to the last mail. */
export async function loadView(
  { db, actor }: Viewer,
  props: Pick<RouteProps, "searchParams">,
  only?: string[],
): Promise<BurdenView> {
  const query = await readQuery(querySchema, props);
  const { period, compare, ...given } = query;
  const [asOf, followed] = await Promise.all([queueMoment(db), followedWithSeries(db, actor)]);
  const named = only ?? given.subsystem ?? followed;
  const start = new Date(Date.UTC(asOf.getUTCFullYear(), asOf.getUTCMonth() + 1 - Number.parseInt(period, 10)));
  const filter = {
    ...given,
    subsystem: named.length === 0 || named.includes(ALL) ? undefined : named,
    from: given.from ?? (period === ALL || given.to ? undefined : start),
  };
  const { value, outdatedAt } = await burdenCharts.recent(db, { ...filter, measure: compare });
  return { query, filter, followed, outdatedAt, ...value };
}
