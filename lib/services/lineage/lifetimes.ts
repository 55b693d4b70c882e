import { z } from "zod";
import type { Database } from "@/lib/db/client";
import {
  factorCounts,
  type Lifetime,
  lifetimeRows,
  SPANS,
  type SpanSummary,
  spanSummaries,
} from "@/lib/db/queries/lifetimes";
import { dateField, subsystemField } from "@/lib/services/fields";
import { type Page, pageOf, pagingFields, sliceOf } from "@/lib/services/paging";

export { SPANS, type Span } from "@/lib/db/queries/lifetimes";

export const lifetimeQuerySchema = z.object({
  subsystem: subsystemField.optional(),
  since: dateField.optional().describe("Clusters first seen on or after this date."),
  span: z.enum(SPANS).default("toFix").describe("Which span the listed clusters have, and are sorted by."),
  ...pagingFields,
});

export type LifetimeQuery = z.output<typeof lifetimeQuerySchema>;

export type LifetimeReport = {
  /** In days. A null subsystem is the total. */
  medians: SpanSummary[];
  factors: Awaited<ReturnType<typeof factorCounts>>;
  clusters: Page<Lifetime>;
};

export async function lifetimeReport(
  db: Database,
  { span, page, perPage, ...filter }: LifetimeQuery,
): Promise<LifetimeReport> {
  const [medians, factors, rows] = await Promise.all([
    spanSummaries(db, filter),
    factorCounts(db, filter),
    lifetimeRows(db, filter, span, sliceOf({ page, perPage })),
  ]);
  const total = medians.find((summary) => summary.subsystem === null && summary.span === span)?.count ?? 0;
  return { medians, factors, clusters: pageOf(rows, total, { page, perPage }) };
}
