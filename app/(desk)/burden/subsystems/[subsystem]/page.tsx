import { List } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type RouteProps, readQuery } from "@/app/page-input";
import { InventedBadge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Page } from "@/components/ui/page";
import { allRowsSchema } from "@/components/ui/top-rows";
import { requireAccess } from "@/lib/auth/session";
import { BurdenFilters } from "../../burden-filters";
import { HoursOverTime } from "../../hours-charts";
import { ReportBody } from "../../report-body";
import { Summary } from "../../summary";
import { ALL, loadView, rowsHref } from "../../view";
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
      <ReportBody viewer={viewer} view={view}>
        <Summary view={view} />
        {report.subsystems.length > 1 && <SubsystemTable view={view} name={name} allRows={allRows} />}
        <div className="grid gap-3 md:grid-cols-2">
          <HoursOverTime view={view} />
          <MeasureCharts view={view} />
        </div>
        {report.disclosed.series > 0 && <DisclosureTable view={view} />}
      </ReportBody>
    </Page>
  );
}
