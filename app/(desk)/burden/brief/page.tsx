import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type RouteProps, readQuery } from "@/app/page-input";
import { KeyFigures } from "@/components/charts/key-figures";
import { hrefWithQuery } from "@/components/charts/rows-href";
import { EstimateNote } from "@/components/estimate-note";
import { OutdatedNote } from "@/components/outdated-note";
import { InventedBadge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Page } from "@/components/ui/page";
import { requireAccess } from "@/lib/auth/session";
import { burdenReports } from "@/lib/services/costs/burden-report";
import { burdenFilterSchema } from "@/lib/services/costs/burden-rows";
import { headlineFigures } from "../headline";
import { PeriodChart, SubsystemChart } from "../measure-charts";
import { NEVER_MERGED, REVIEW_HOURS } from "../measures";
import { NoSeries } from "../no-series";
import { PrintButton } from "./print-button";
import { briefSentences, scopeOf } from "./sentences";

export const metadata: Metadata = { title: "What patch review costs" };

export default async function BriefPage(props: RouteProps): Promise<ReactNode> {
  const { db, actor } = await requireAccess("viewer");
  const filter = await readQuery(burdenFilterSchema, props);
  const { value: report, outdatedAt } = await burdenReports.recent(db, filter);
  const chart = { report, filter, brief: true };
  const actions = (
    <>
      <ButtonLink href={hrefWithQuery("/burden", filter)}>All figures</ButtonLink>
      <PrintButton />
    </>
  );
  return (
    // As wide on screen as on paper, because the charts are measured on screen.
    <div className="mx-auto max-w-[42rem]">
      <Page
        title="What patch review costs"
        description={
          <>
            {scopeOf(report, filter)}. {report.isSample && <InventedBadge />}
          </>
        }
        actions={actions}
      >
        <OutdatedNote at={outdatedAt} />
        {report.total.series === 0 ? (
          <NoSeries actor={actor} clearHref={report.allSubsystems.length > 0 ? "/burden/brief" : null} />
        ) : (
          <>
            <KeyFigures figures={headlineFigures(report, filter).slice(0, 4)} />
            <ul className="flex list-disc flex-col gap-0.5 pl-5">
              {briefSentences(report).map((sentence) => (
                <li key={sentence}>{sentence}</li>
              ))}
            </ul>
            <PeriodChart {...chart} measure={REVIEW_HOURS} />
            {filter.subsystem ? (
              <PeriodChart {...chart} measure={NEVER_MERGED} />
            ) : (
              <SubsystemChart {...chart} measure={REVIEW_HOURS} />
            )}
            {report.total.review.minutes.estimated !== null && <EstimateNote estimate={report.estimate} />}
          </>
        )}
      </Page>
    </div>
  );
}
