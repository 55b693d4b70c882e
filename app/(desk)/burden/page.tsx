import { List, Printer } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import type { RouteProps } from "@/app/page-input";
import { hrefWithQuery } from "@/components/charts/rows-href";
import { InventedBadge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Page } from "@/components/ui/page";
import { requireAccess } from "@/lib/auth/session";
import { BurdenFilters } from "./burden-filters";
import { ComparisonChart } from "./comparison-chart";
import { HoursBySubsystem, HoursOverTime } from "./hours-charts";
import { ReportBody } from "./report-body";
import { Summary } from "./summary";
import { loadView, rowsHref } from "./view";

export const metadata: Metadata = { title: "Review burden" };

export default async function BurdenPage(props: RouteProps): Promise<ReactNode> {
  const viewer = await requireAccess("viewer");
  const view = await loadView(viewer, props);
  const { report, filter, query } = view;
  const hasSeries = report.allSubsystems.length > 0;
  const actions = (
    <>
      <BurdenFilters view={view} />
      <ButtonLink href={rowsHref(filter)}>
        <List /> By series
      </ButtonLink>
      <ButtonLink href={hrefWithQuery("/burden/brief", query)}>
        <Printer /> Brief
      </ButtonLink>
    </>
  );
  return (
    <Page title={<>Review burden {report.isSample && <InventedBadge />}</>} actions={hasSeries && actions}>
      <ReportBody viewer={viewer} view={view}>
        <Summary view={view} />
        <div className="grid gap-3 lg:grid-cols-2">
          <ComparisonChart view={view} path="/burden" />
          <div className="flex min-w-0 flex-col gap-3">
            <HoursOverTime view={view} />
            <HoursBySubsystem view={view} />
          </div>
        </div>
      </ReportBody>
    </Page>
  );
}
