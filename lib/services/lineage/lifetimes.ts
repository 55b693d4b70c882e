import { z } from "zod";
import type { Queryable } from "@/lib/db/client";
import { lifetimeVersion } from "@/lib/db/queries/data-version";
import { clusterSpans } from "@/lib/db/queries/lifetimes";
import {
  type ClusterSpans,
  type FactorCount,
  factorCounts,
  longestFirst,
  SPANS,
  type SpanSummary,
  spanSummaries,
} from "@/lib/lineage/lifetimes";
import { dateField, subsystemField } from "@/lib/services/fields";
import { KeptData, type Recent } from "@/lib/services/kept-reports";
import { type Page, type Paging, pageFrom, pagingFields } from "@/lib/services/paging";

export { SPANS, type Span } from "@/lib/lineage/lifetimes";

export const lifetimeQuerySchema = z.object({
  subsystem: subsystemField.optional(),
  since: dateField.optional().describe("Clusters first seen on or after this date."),
  span: z.enum(SPANS).default("toFix").describe("Which span the listed clusters have, and are sorted by."),
  ...pagingFields,
});

export type LifetimeQuery = z.output<typeof lifetimeQuerySchema>;

type Lifetime = Omit<ClusterSpans, "subsystems" | "firstSeenAt"> & { title: string; isSample: boolean };

export type LifetimeReport = { medians: SpanSummary[]; factors: FactorCount[]; clusters: Page<Lifetime> };

type Summary = Omit<LifetimeReport, "clusters"> & { listed: ClusterSpans[] };

const summaries = new KeptData({ version: lifetimeVersion, load: clusterSpans }).report(
  (all, { subsystem, since, span }: Omit<LifetimeQuery, keyof Paging>): Summary => {
    const start = since?.getTime() ?? 0;
    const chosen = all.filter((one) => one.firstSeenAt >= start && (!subsystem || one.subsystems.includes(subsystem)));
    return { medians: spanSummaries(chosen), factors: factorCounts(chosen), listed: longestFirst(chosen, span) };
  },
);

async function withPage(db: Queryable, { listed, ...figures }: Summary, paging: Paging): Promise<LifetimeReport> {
  const page = pageFrom(listed, paging);
  const titles = await db.bug.findMany({
    where: { id: { in: page.items.map(({ id }) => id) } },
    select: { id: true, cluster: { select: { title: true, isSample: true } } },
  });
  const items = page.items.flatMap(({ subsystems: _, firstSeenAt: __, ...spans }) => {
    const cluster = titles.find(({ id }) => id === spans.id)?.cluster;
    return cluster ? { ...spans, ...cluster } : [];
  });
  return { ...figures, clusters: { ...page, items } };
}

export async function lifetimeReport(
  db: Queryable,
  { page, perPage, ...query }: LifetimeQuery,
): Promise<LifetimeReport> {
  return withPage(db, await summaries.exact(db, query), { page, perPage });
}

export async function recentLifetimeReport(
  db: Queryable,
  { page, perPage, ...query }: LifetimeQuery,
): Promise<Recent<LifetimeReport>> {
  const { value, outdatedAt } = await summaries.recent(db, query);
  return { value: await withPage(db, value, { page, perPage }), outdatedAt };
}
