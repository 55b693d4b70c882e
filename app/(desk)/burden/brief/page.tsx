import type { Metadata } from "next";
import type { ReactNode } from "react";
import type { RouteProps } from "@/app/page-input";
import { hrefWithQuery } from "@/components/charts/rows-href";
import { InventedBadge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Page } from "@/components/ui/page";
import { requireAccess } from "@/lib/auth/session";
import { FATES } from "@/lib/cost/burden";
import { formatWorth } from "@/lib/cost/ledger";
import type { BurdenReport } from "@/lib/services/costs/burden-report";
import { formatDay } from "@/lib/text/dates";
import { ComparisonChart } from "../comparison-chart";
import { HoursBySubsystem, HoursOverTime } from "../hours-charts";
import { ReportBody } from "../report-body";
import { Summary } from "../summary";
import { type BurdenView, loadView } from "../view";
import { PrintButton } from "./print-button";

export const metadata: Metadata = { title: "What patch review costs" };

/** What the brief covers, since a printed page shows no filter. */
function scopeOf({ report: { lastPostedAt }, filter }: BurdenView): string {
  const parts = [
    filter.subsystem?.join(", ") ?? "All subsystems",
    filter.fate && `${FATES[filter.fate].toLowerCase()} only`,
    filter.aiDisclosed !== undefined && (filter.aiDisclosed ? "disclosed AI only" : "undisclosed only"),
    (filter.queued || filter.queuedOn) && "waiting only",
    lastPostedAt && `patches posted up to ${formatDay(lastPostedAt)}`,
  ];
  return parts.filter(Boolean).join(", ");
}

function worthOf({ total: { review }, currency }: BurdenReport): string[] {
  const amount = formatWorth(review, currency);
  if (amount === null) return [];
  return [
    `In money, that review comes to ${amount}${review.fullyPriced ? "" : `, without what has no price in ${currency}`}.`,
  ];
}

export default async function BriefPage(props: RouteProps): Promise<ReactNode> {
  const viewer = await requireAccess("viewer");
  const view = await loadView(viewer, props);
  const { report } = view;
  const actions = (
    <>
      <ButtonLink href={hrefWithQuery("/burden", view.query)}>Back</ButtonLink>
      <PrintButton />
    </>
  );
  return (
    // As wide on screen as on paper, because the charts are measured on screen.
    <div className="mx-auto max-w-[45rem]">
      <Page
        title="What patch review costs"
        description={
          <>
            {scopeOf(view)}. {report.isSample && <InventedBadge />}
          </>
        }
        actions={actions}
      >
        <ReportBody viewer={viewer} view={view} path="/burden/brief">
          <Summary view={view} more={worthOf(report)} />
          <ComparisonChart view={view} path="/burden/brief" height={190} />
          <div className="grid gap-3 sm:grid-cols-2">
            <HoursOverTime view={view} height={100} />
            <HoursBySubsystem view={view} />
          </div>
        </ReportBody>
      </Page>
    </div>
  );
}
