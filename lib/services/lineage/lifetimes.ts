import { z } from "zod";
import { LIFETIME_VERSION } from "@/lib/db/queries/data-version";
import { addUpLifetimes, type Lifetime, type Lifetimes, SPANS } from "@/lib/db/queries/lifetimes";
import { dateField, subsystemField } from "@/lib/services/fields";
import { keptReport } from "@/lib/services/kept-reports";
import { type Page, pageOf, pagingFields, sliceOf } from "@/lib/services/paging";

export { SPANS, type Span } from "@/lib/db/queries/lifetimes";

export const lifetimeQuerySchema = z.object({
  subsystem: subsystemField.optional(),
  since: dateField.optional().describe("Clusters first seen on or after this date."),
  span: z.enum(SPANS).default("toFix").describe("Which span the listed clusters have, and are sorted by."),
  ...pagingFields,
});

export type LifetimeQuery = z.output<typeof lifetimeQuerySchema>;

export type LifetimeReport = Pick<Lifetimes, "medians" | "factors"> & { clusters: Page<Lifetime> };

export const lifetimeReport = keptReport<LifetimeQuery, LifetimeReport>(
  "lifetimes",
  LIFETIME_VERSION,
  async (db, query) => {
    const { items, total, ...figures } = await addUpLifetimes(db, { ...query, ...sliceOf(query) });
    return { ...figures, clusters: pageOf(items, total, query) };
  },
);
