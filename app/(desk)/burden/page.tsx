import { Download, List, Printer } from "lucide-react";
import type { Metadata } from "next";
import { Fragment, type ReactNode } from "react";
import { type RouteProps, readQuery } from "@/app/page-input";
import { BarChart } from "@/components/charts/bar-chart";
import { KeyFigures } from "@/components/charts/key-figures";
import { hrefWithQuery } from "@/components/charts/rows-href";
import { EstimateNote } from "@/components/estimate-note";
import { OutdatedNote } from "@/components/outdated-note";
import { InventedBadge } from "@/components/ui/badge";
import { ButtonLink, buttonClass } from "@/components/ui/button";
import { Page } from "@/components/ui/page";
import { allRowsSchema } from "@/components/ui/top-rows";
import { API_ROOT } from "@/lib/api/address";
import { requireAccess } from "@/lib/auth/session";
import { inHours } from "@/lib/cost/duration";
import { type BurdenReport, burdenReports } from "@/lib/services/costs/burden-report";
import { type BurdenFilter, burdenFilterSchema } from "@/lib/services/costs/burden-rows";
import { countOf } from "@/lib/text/count";
import { BurdenFilters } from "./burden-filters";
import { DisclosureTable, SubsystemTable } from "./burden-tables";
import { headlineFigures } from "./headline";
import { PeriodChart, SubsystemChart } from "./measure-charts";
import { MEASURES } from "./measures";
import { NoSeries } from "./no-series";

export const metadata: Metadata = { title: "Review burden" };

export default async function BurdenPage(props: RouteProps): Promise<ReactNode> {
  const { db, actor } = await requireAccess("viewer");
  const filter = await readQuery(burdenFilterSchema, props);
  const { allRows } = await readQuery(allRowsSchema, props);
  const { value: report, outdatedAt } = await burdenReports.recent(db, filter);
  const hasSeries = report.allSubsystems.length > 0;
  const actions = (
    <>
      <ButtonLink href={hrefWithQuery("/burden/series", filter)}>
        <List /> By series
      </ButtonLink>
      <a href={`${API_ROOT}/cost-entries.csv`} className={buttonClass()}>
        <Download /> Whole ledger
      </a>
      <ButtonLink href={hrefWithQuery("/burden/brief", filter)}>
        <Printer /> Brief
      </ButtonLink>
    </>
  );
  return (
    <Page
      title="Review burden"
      description={<>Where review time goes. {report.isSample && <InventedBadge />}</>}
      actions={hasSeries && actions}
    >
      <OutdatedNote at={outdatedAt} />
      {hasSeries && <BurdenFilters filter={filter} subsystems={report.allSubsystems} />}
      {report.total.series === 0 ? (
        <NoSeries actor={actor} clearHref={hasSeries ? "/burden" : null} />
      ) : (
        <>
          <KeyFigures figures={headlineFigures(report, filter)} />
          {report.total.review.minutes.estimated !== null && <EstimateNote estimate={report.estimate} />}
          <div className="grid gap-3 md:grid-cols-2">
            {MEASURES.map((measure) => (
              <Fragment key={measure.title}>
                {!filter.subsystem && <SubsystemChart measure={measure} report={report} filter={filter} />}
                <PeriodChart measure={measure} report={report} filter={filter} />
              </Fragment>
            ))}
            <CostliestChart report={report} filter={filter} />
            <DisclosureTable report={report} filter={filter} />
          </div>
          <SubsystemTable report={report} filter={filter} allRows={allRows} />
        </>
      )}
    </Page>
  );
}

function CostliestChart({ report, filter }: { report: BurdenReport; filter: BurdenFilter }): ReactNode {
  const { costliest, total } = report;
  return (
    <BarChart
      title="Generation against review, costliest series"
      unit="hours"
      category="Series"
      sample={`${costliest.length} of ${countOf(total.series, "series", "series")}`}
      series={[
        { key: "generation", label: "Generation", tone: 2, estimated: total.generation.minutes.estimated !== null },
        { key: "review", label: "Review", tone: 1, estimated: costliest.some((one) => one.estimatedMinutes !== null) },
      ]}
      rows={costliest.map(({ id, title, generationMinutes, reviewMinutes }) => ({
        label: title,
        href: `/series/${id}?tab=cost`,
        values: { generation: inHours(generationMinutes), review: inHours(reviewMinutes) },
      }))}
      rowsHref={hrefWithQuery("/burden/series", filter)}
      empty="No time is known for any series."
    />
  );
}
