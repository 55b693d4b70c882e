import { List } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type RouteProps, readQuery } from "@/app/page-input";
import { EstimateNote } from "@/components/estimate-note";
import { OutdatedNote } from "@/components/outdated-note";
import { StaleMailNote } from "@/components/stale-mail-note";
import { InventedBadge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Page } from "@/components/ui/page";
import { allRowsSchema } from "@/components/ui/top-rows";
import { requireAccess } from "@/lib/auth/session";
import { BurdenFilters } from "../../burden-filters";
import { HoursOverTime } from "../../hours-charts";
import { NoSeries } from "../../no-series";
import { Summary } from "../../summary";
import { ALL, chartsHref, loadView, rowsHref } from "../../view";
import { DisclosureTable, SubsystemTable } from "./burden-tables";
import { MeasureCharts } from "./measure-charts";

export const metadata: Metadata = { title: "Review burden of a subsystem" };

export default async function SubsystemBurdenPage(props: RouteProps<{ subsystem: string }>): Promise<ReactNode> {
  const viewer = await requireAccess("viewer");
  const name = decodeURIComponent((await props.params).subsystem).toLowerCase();
  const view = await loadView(viewer, props, name.split(","));
  const { report, filter } = view;
  const { allRows } = await readQuery(allRowsSchema, props);
  const actions = (
    <>
      <BurdenFilters view={view} hasSubsystem={false} />
      <ButtonLink href={rowsHref(filter)}>
        <List /> By series
      </ButtonLink>
    </>
  );
  return (
    <Page
      title={
        <>
          Review burden: {name === ALL ? "all subsystems" : name} {report.isSample && <InventedBadge />}
        </>
      }
      actions={actions}
    >
      <StaleMailNote viewer={viewer} />
      <OutdatedNote at={view.outdatedAt} />
      {report.total.series === 0 ? (
        <NoSeries actor={viewer.actor} clearHref={report.allSubsystems.length > 0 ? chartsHref({}) : null} />
      ) : (
        <>
          <Summary view={view} />
          {report.subsystems.length > 1 && <SubsystemTable view={view} name={name} allRows={allRows} />}
          <div className="grid gap-3 md:grid-cols-2">
            <HoursOverTime view={view} />
            <MeasureCharts view={view} />
          </div>
          {report.disclosed.series > 0 && <DisclosureTable view={view} />}
          {report.total.review.minutes.estimated !== null && <EstimateNote estimate={report.estimate} />}
        </>
      )}
    </Page>
  );
}
