import { Download } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type RouteProps, readQuery } from "@/app/page-input";
import { hrefWithQuery } from "@/components/charts/rows-href";
import { OutdatedNote } from "@/components/outdated-note";
import { Badge, InventedBadge } from "@/components/ui/badge";
import { ButtonLink, buttonClass } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/field";
import { FilterBar } from "@/components/ui/filter-bar";
import { Link } from "@/components/ui/link";
import { Page, Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { SortHeader } from "@/components/ui/sort-header";
import { Table, Td, Th } from "@/components/ui/table";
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

const COLUMNS: { label: string; sort?: keyof SeriesBurden; read: (row: SeriesBurden) => ReactNode }[] = [
  { label: "Lines", sort: "lines", read: (row) => formatCount(row.lines) },
  { label: "Review mails", sort: "reviewMails", read: (row) => row.reviewMails },
  {
    label: "Generation",
    sort: "generationMinutes",
    read: (row) => row.generationMinutes !== null && formatMinutes(row.generationMinutes),
  },
  {
    label: "Review",
    sort: "reviewMinutes",
    read: ({ reviewMinutes, estimatedMinutes }) =>
      reviewMinutes === null ? UNKNOWN : (estimatedMinutes === null ? "" : "≈ ") + formatMinutes(reviewMinutes),
  },
  { label: "Ratio", read: ({ timeRatio }) => timeRatio && formatRatio(timeRatio) },
  {
    label: "Turnaround",
    sort: "turnaroundDays",
    read: (row) => row.turnaroundDays !== null && formatDays(row.turnaroundDays),
  },
  { label: "In review", sort: "reviewDays", read: (row) => row.reviewDays !== null && formatDays(row.reviewDays) },
  {
    label: "To first review",
    sort: "daysToFirstReview",
    read: (row) => row.daysToFirstReview !== null && formatDays(row.daysToFirstReview),
  },
  { label: "Waiting", sort: "queueAge", read: (row) => row.queueAge !== null && formatDays(row.queueAge) },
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
      <a href={apiAddress("GET /cost-entries.csv", {})} className={buttonClass()}>
        <Download /> Whole ledger
      </a>
      <a href={hrefWithQuery(apiAddress("GET /burden/series.csv", {}), query)} className={buttonClass()}>
        <Download /> CSV
      </a>
    </>
  );
  const columns = COLUMNS.filter(({ sort: column, read }) => column === sort || items.some(read));
  const head = (
    <>
      <Th>Series</Th>
      <Th>Fate</Th>
      {columns.map(({ label, sort: column }) =>
        column ? (
          <SortHeader key={label} numeric column={column} sorting={{ sort, order }}>
            {label}
          </SortHeader>
        ) : (
          <Th key={label} numeric>
            {label}
          </Th>
        ),
      )}
    </>
  );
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
          <Table label="Burden by series" head={head}>
            {items.map((row) => (
              <tr key={row.id}>
                <Td className="min-w-64">
                  <Link href={`/series/${row.id}?tab=cost`} className="wrap-anywhere font-medium hover:underline">
                    {row.title}
                  </Link>
                  <div className="flex flex-wrap items-center gap-1.5 text-muted text-xs">
                    {countOf(row.versions, "version")} · {row.subsystems.join(", ")}
                    {row.aiDisclosed && <Badge>Disclosed AI</Badge>}
                    {row.isSample && <InventedBadge />}
                  </div>
                </Td>
                <Td className="whitespace-nowrap">{FATES[row.fate]}</Td>
                {columns.map(({ label, read }) => (
                  <Td key={label} numeric>
                    {read(row)}
                  </Td>
                ))}
              </tr>
            ))}
          </Table>
          <Pagination page={page} perPage={perPage} total={total} />
        </Panel>
      )}
    </Page>
  );
}
