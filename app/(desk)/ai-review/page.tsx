import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type RouteProps, readQuery } from "@/app/page-input";
import { type KeyFigure, KeyFigures } from "@/components/charts/key-figures";
import { hrefWithQuery, type RowsQuery } from "@/components/charts/rows-href";
import { FilterSelect } from "@/components/labelled-options";
import { OutdatedNote } from "@/components/outdated-note";
import { InventedBadge } from "@/components/ui/badge";
import { ButtonLink, DownloadButton } from "@/components/ui/button";
import { FilterBar } from "@/components/ui/filter-bar";
import { EmptyState, Page, Panel } from "@/components/ui/page";
import { allRowsSchema, TopRows } from "@/components/ui/top-rows";
import { apiAddress } from "@/lib/api/address";
import { requireAccess } from "@/lib/auth/session";
import { formatMinutes } from "@/lib/cost/duration";
import { formatShare } from "@/lib/cost/statistics";
import { can } from "@/lib/services/actor";
import { type AiReviewReport, aiReviewFilterSchema, aiReviewReport } from "@/lib/services/findings/ai-review-report";
import { countOf, formatCount } from "@/lib/text/count";
import { ReviewerCharts } from "./reviewer-charts";
import { formatReviewerMoney, ReviewerTable } from "./reviewer-table";

export const metadata: Metadata = { title: "AI reviewers" };

const NEEDS_VERDICTS = "Needs checked findings";

export default async function AiReviewPage(props: RouteProps): Promise<ReactNode> {
  const { db, actor } = await requireAccess("viewer");
  const filter = await readQuery(aiReviewFilterSchema, props);
  const { allRows } = await readQuery(allRowsSchema, props);
  const { value: report, outdatedAt } = await aiReviewReport.recent(db, filter);
  const { total, currency, allReviewers, allSubsystems } = report;
  const hasReviews = allReviewers.length > 0;
  const findingsHref = (query: RowsQuery = {}): string =>
    hrefWithQuery("/ai-review/findings", { byAi: true, ...filter, ...query });
  const reviewers = report.reviewers.map((row) => ({
    ...row,
    name: row.reviewer,
    href: findingsHref({ reviewer: row.reviewer }),
  }));
  const subsystems = report.subsystems
    .filter((row) => row.findings + row.humanFindings + row.costedPostings > 0)
    .map(({ reviewer, subsystem, ...row }) => ({
      ...row,
      name: `${reviewer} in ${subsystem}`,
      href: findingsHref({ reviewer, subsystem }),
    }));
  const actions = (
    <>
      <ButtonLink href="/settings/guidance">Review guidance</ButtonLink>
      {total.verdicts.false > 0 && (
        <DownloadButton href={hrefWithQuery(apiAddress("GET /ai-review/cases.jsonl", {}), filter)}>
          {countOf(total.verdicts.false, "debunked finding")}
        </DownloadButton>
      )}
      {total.verdicts.unverified > 0 && can(actor, "maintainer") && (
        <ButtonLink variant="primary" href={findingsHref({ verdict: "unverified" })}>
          Check claims
        </ButtonLink>
      )}
    </>
  );
  return (
    <Page
      title="AI reviewers"
      description={
        <>
          How often each is right. Only checked findings count: an unverified claim is neither right nor wrong.{" "}
          {report.isSample && <InventedBadge />}
        </>
      }
      actions={actions}
    >
      <OutdatedNote at={outdatedAt} />
      {hasReviews && (
        <FilterBar>
          <FilterSelect
            name="reviewer"
            label="Reviewer"
            any="All reviewers"
            of={allReviewers}
            value={filter.reviewer}
          />
          <FilterSelect
            name="subsystem"
            label="Subsystem"
            any="All subsystems"
            of={allSubsystems}
            value={filter.subsystem}
          />
        </FilterBar>
      )}
      {total.postings === 0 ? (
        <Panel>
          <EmptyState
            title={hasReviews ? "No AI reviews match" : "No AI reviews yet"}
            description="Import a mailbox that holds Sashiko's replies, or its review JSON. Another AI reviewer's findings can be added on a series' discussion."
            actions={can(actor, "maintainer") && <ButtonLink href="/import">Import</ButtonLink>}
          />
        </Panel>
      ) : (
        <>
          <KeyFigures figures={headlineFigures(report, findingsHref)} />
          <ReviewerCharts {...{ report, reviewers, subsystems, findingsHref }} />
          <Panel title="By reviewer" flush>
            <ReviewerTable label="Figures by reviewer" heading="Reviewer" rows={reviewers} currency={currency} />
          </Panel>
          <Panel title="By subsystem" description="Those with findings or costs." flush>
            <TopRows rows={subsystems} allRows={allRows} path="/ai-review" query={filter}>
              {(shown) => (
                <ReviewerTable label="Figures by subsystem" heading="Subsystem" rows={shown} currency={currency} />
              )}
            </TopRows>
          </Panel>
        </>
      )}
    </Page>
  );
}

function headlineFigures(
  { total, currency, claimedPreExisting }: AiReviewReport,
  findingsHref: (query: RowsQuery) => string,
): KeyFigure[] {
  const { verdicts, checked, unique, cost } = total;
  return [
    {
      label: "Still unverified",
      value: formatCount(verdicts.unverified),
      note: `Of ${countOf(total.findings, "finding")}${claimedPreExisting > 0 ? `; ${formatCount(claimedPreExisting)} say they are pre-existing` : ""}`,
      href: findingsHref({ verdict: "unverified" }),
    },
    {
      label: "Unique",
      value: formatShare(total.uniqueShare),
      note: checked > 0 ? `${unique} of ${checked} checked repeat no person` : NEEDS_VERDICTS,
    },
    {
      label: "Unique findings wrong",
      value: formatShare(total.uniqueWrongShare),
      note: checked > 0 ? `${verdicts.false} of ${unique} were false` : NEEDS_VERDICTS,
      href: findingsHref({ verdict: "false" }),
    },
    {
      label: "Overlap with people",
      value: formatShare(total.overlap),
      note:
        total.humanFindings > 0
          ? `${total.reproduced} of ${countOf(total.humanFindings, "human finding")} reproduced`
          : "Needs people's findings",
    },
    {
      label: "Checking per confirmed",
      value: formatMinutes(total.minutesPerConfirmed),
      note: `${verdicts.confirmed} confirmed${total.checkingMinutes === null ? "" : ` in ${formatMinutes(total.checkingMinutes)}`}`,
    },
    {
      label: "Money",
      value: formatReviewerMoney(total, currency),
      note:
        cost.unpricedModels.length > 0
          ? `No price for ${cost.unpricedModels.join(", ")}`
          : `Known for ${total.costedPostings} of ${countOf(total.postings, "posting")}`,
    },
  ];
}
