import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type RouteProps, readQuery } from "@/app/page-input";
import { KeyFigures } from "@/components/charts/key-figures";
import { OutdatedNote } from "@/components/outdated-note";
import { SubsystemOptions } from "@/components/subsystem-options";
import { InventedBadge } from "@/components/ui/badge";
import { type Columns, column, DataTable, numeric } from "@/components/ui/data-table";
import { Input } from "@/components/ui/field";
import { FilterBar } from "@/components/ui/filter-bar";
import { Link } from "@/components/ui/link";
import { EmptyState, Page, Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { requireAccess } from "@/lib/auth/session";
import { REVEAL_FACTORS } from "@/lib/lineage/reveal";
import {
  type LifetimeReport,
  lifetimeQuerySchema,
  lifetimeReport,
  SPANS,
  type Span,
} from "@/lib/services/lineage/lifetimes";
import { countOf, formatCount } from "@/lib/text/count";
import { formatDay } from "@/lib/text/dates";
import { FactorChart, type HrefOf, SPAN_WORDS, SpanChart } from "./charts";

export const metadata: Metadata = { title: "Bug lifetimes" };

type Cluster = LifetimeReport["clusters"]["items"][number];

const COLUMNS: Columns<Cluster> = [
  column({ heading: "Cluster", headClass: "w-full min-w-64" }, (cluster) => (
    <>
      <Link href={`/clusters/${cluster.id}#lineage`} className="wrap-anywhere hover:text-accent">
        {cluster.title}
      </Link>{" "}
      {cluster.isSample && <InventedBadge />}
    </>
  )),
  ...SPANS.map((span) =>
    numeric(SPAN_WORDS[span].name.replace(/,.*/, ""), (cluster: Cluster) =>
      cluster[span] === null ? "–" : formatCount(Math.round(cluster[span])),
    ),
  ),
  column({ heading: "Factor", cellClass: "whitespace-nowrap" }, ({ factor }) =>
    factor ? REVEAL_FACTORS[factor] : "–",
  ),
];

function Rows({ clusters: { items, ...paging }, span }: Pick<LifetimeReport, "clusters"> & { span: Span }): ReactNode {
  return (
    <Panel
      id="rows"
      title={`Clusters by ${SPAN_WORDS[span].name.replace("Time", "time")}`}
      description="In days, the longest first. A dash is unknown."
      flush
    >
      {items.length === 0 && <EmptyState title="No cluster has this figure" description={SPAN_WORDS[span].empty} />}
      {items.length > 0 && <DataTable label="Lifetimes" rows={items} rowKey="id" columns={COLUMNS} />}
      <Pagination {...paging} />
    </Panel>
  );
}

export default async function LifetimesPage(props: RouteProps): Promise<ReactNode> {
  const { db } = await requireAccess("viewer");
  const query = await readQuery(lifetimeQuerySchema, props);
  const { value: report, outdatedAt } = await lifetimeReport.recent(db, { ...query, perPage: 20 });
  const since = query.since && formatDay(query.since);
  const hrefOf: HrefOf = ({ span, subsystem = query.subsystem }) =>
    `/lifetimes?${new URLSearchParams({ span, ...(subsystem && { subsystem }), ...(since && { since }) })}#rows`;
  const figures = SPANS.map((span) => {
    const total = report.medians.find((summary) => summary.span === span && summary.subsystem === null);
    const value = total ? countOf(Math.round(total.median), "day") : "unknown";
    return {
      label: SPAN_WORDS[span].name,
      value,
      note: `median of ${countOf(total?.count ?? 0, "cluster")}`,
      href: hrefOf({ span }),
    };
  });
  // Without revealing dates, the factors' chart alone says how to give them.
  const charted = SPANS.filter((span) => report.factors.length > 0 || (span !== "d1" && span !== "d2"));
  const title = <>Bug lifetimes {report.clusters.items[0]?.isSample && <InventedBadge />}</>;
  return (
    <Page
      title={title}
      description="How long bugs hide, and how long their fixes take. A cluster counts only where both of a span's dates are known."
    >
      <OutdatedNote at={outdatedAt} />
      <FilterBar>
        <Input
          name="subsystem"
          aria-label="Subsystem"
          placeholder="Subsystem"
          list="subsystems"
          defaultValue={query.subsystem}
          className="w-36"
        />
        <SubsystemOptions id="subsystems" />
        <span className="text-muted">First seen since</span>
        <Input name="since" type="date" aria-label="First seen since" defaultValue={since} />
      </FilterBar>
      <KeyFigures figures={figures.filter((_, index) => charted.includes(SPANS[index] as Span))} />
      <div className="grid gap-4 lg:grid-cols-2">
        {charted.map((span) => (
          <SpanChart key={span} span={span} report={report} hrefOf={hrefOf} />
        ))}
      </div>
      <FactorChart report={report} hrefOf={hrefOf} />
      <Rows clusters={report.clusters} span={query.span} />
    </Page>
  );
}
