import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type RouteProps, readQuery } from "@/app/page-input";
import { hrefWithQuery } from "@/components/charts/rows-href";
import { OutdatedNote } from "@/components/outdated-note";
import { Badge, InventedBadge } from "@/components/ui/badge";
import { ButtonLink, DownloadButton } from "@/components/ui/button";
import { type Column, type Columns, column, DataTable, numeric } from "@/components/ui/data-table";
import { Checkbox } from "@/components/ui/field";
import { FilterBar } from "@/components/ui/filter-bar";
import { Link } from "@/components/ui/link";
import { Page, Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { apiAddress } from "@/lib/api/address";
import { requireAccess } from "@/lib/auth/session";
import { FATES } from "@/lib/cost/burden";
import { formatDays, formatMinutes } from "@/lib/cost/duration";
import { formatRatio } from "@/lib/cost/series-cost";
import { burdenSeries, burdenSeriesSchema, type SeriesBurden } from "@/lib/services/costs/burden-series";
import { pagingFields } from "@/lib/services/paging";
import { countOf, formatCount } from "@/lib/text/count";
import { formatDay } from "@/lib/text/dates";
import { FateSelects, PostedBetween, SubsystemSelect } from "../burden-filters";
import { NoSeries } from "../no-series";
import { chartsHref } from "../view";

export const metadata: Metadata = { title: "Review burden by series" };

const UNKNOWN = <span className="text-muted">unknown</span>;

const days = (value: number | null): ReactNode => value !== null && formatDays(value);

const NAMES: Columns<SeriesBurden> = [
  column({ heading: "Series", cellClass: "min-w-64" }, (row) => (
    <>
      <Link href={`/series/${row.id}?tab=cost`} className="wrap-anywhere font-medium hover:underline">
        {row.title}
      </Link>
      <div className="flex flex-wrap items-center gap-1.5 text-muted text-xs">
        {countOf(row.versions, "version")} · {row.subsystems.join(", ")}
        {row.aiDisclosed && <Badge>Disclosed AI</Badge>}
        {row.isSample && <InventedBadge />}
      </div>
    </>
  )),
  column({ heading: "Fate", cellClass: "whitespace-nowrap" }, (row) => FATES[row.fate]),
];

const FIGURES: Column<SeriesBurden, keyof SeriesBurden>[] = [
  numeric({ heading: "Lines", sortAs: "lines" }, (row) => formatCount(row.lines)),
  numeric({ heading: "Review mails", sortAs: "reviewMails" }, (row) => row.reviewMails),
  numeric(
    { heading: "Generation", sortAs: "generationMinutes" },
    (row) => row.generationMinutes !== null && formatMinutes(row.generationMinutes),
  ),
  numeric({ heading: "Review", sortAs: "reviewMinutes" }, ({ reviewMinutes, estimatedMinutes }) =>
    reviewMinutes === null ? UNKNOWN : (estimatedMinutes === null ? "" : "≈ ") + formatMinutes(reviewMinutes),
  ),
  numeric("Ratio", ({ timeRatio }) => timeRatio && formatRatio(timeRatio)),
  numeric({ heading: "Turnaround", sortAs: "turnaroundDays" }, (row) => days(row.turnaroundDays)),
  numeric({ heading: "In review", sortAs: "reviewDays" }, (row) => days(row.reviewDays)),
  numeric({ heading: "To first review", sortAs: "daysToFirstReview" }, (row) => days(row.daysToFirstReview)),
  numeric({ heading: "Waiting", sortAs: "queueAge" }, (row) => days(row.queueAge)),
];

export default async function BurdenSeriesPage(props: RouteProps): Promise<ReactNode> {
  const { db, actor } = await requireAccess("viewer");
  const { page, perPage, ...query } = await readQuery(burdenSeriesSchema.extend(pagingFields), props);
  const { sort, order, known, compare, ...filter } = query;
  const narrowed = [
    filter.subsystem && "each with its share in the subsystem",
    (filter.from || filter.to) && "with the versions posted in the period",
    (known || compare) && "of which the chart's figures are known",
    filter.queuedOn && `that waited for a first review on ${formatDay(filter.queuedOn)}`,
  ];
  const { value, outdatedAt } = await burdenSeries.recent(db, { ...query, paging: { page, perPage } });
  const { items, total, allSubsystems } = value;
  const actions = (
    <>
      <ButtonLink href={chartsHref(filter)}>Charts</ButtonLink>
      <DownloadButton href={apiAddress("GET /cost-entries.csv", {})}>Whole ledger</DownloadButton>
      <DownloadButton href={hrefWithQuery(apiAddress("GET /burden/series.csv", {}), query)}>CSV</DownloadButton>
    </>
  );
  const columns = [...NAMES, ...FIGURES.filter(({ sortAs, cell }) => sortAs === sort || items.some(cell))];
  return (
    <Page
      title="Review burden by series"
      description={`${[countOf(total, "series", "series"), ...narrowed].filter(Boolean).join(", ")}. ≈ marks an estimate.`}
      actions={actions}
    >
      <OutdatedNote at={outdatedAt} />
      <FilterBar>
        <SubsystemSelect chosen={filter.subsystem} subsystems={allSubsystems}>
          <option value="">All subsystems</option>
        </SubsystemSelect>
        <FateSelects filter={filter} />
        <PostedBetween filter={filter} />
        <Checkbox name="queued" label="Waiting only" defaultChecked={filter.queued} />
      </FilterBar>
      {total === 0 ? (
        <NoSeries actor={actor} clearHref={allSubsystems.length > 0 ? "/burden/series" : null} />
      ) : (
        <Panel flush>
          <DataTable label="Burden by series" rows={items} rowKey="id" columns={columns} sorting={{ sort, order }} />
          <Pagination page={page} perPage={perPage} total={total} />
        </Panel>
      )}
    </Page>
  );
}
