import type { Metadata } from "next";
import { notFound, redirect } from "next/navigation";
import { cache, type ReactNode } from "react";
import { z } from "zod";
import { type RouteProps, readId, readQuery } from "@/app/page-input";
import { ActivityPanel } from "@/components/activity/activity-panel";
import { PrivateBadge } from "@/components/privacy/private-badge";
import { VisibilityButton } from "@/components/privacy/visibility-button";
import { DeleteButton } from "@/components/removal/removal-dialog";
import { StandingBadge } from "@/components/series-badges";
import { Badge, InventedBadge } from "@/components/ui/badge";
import { DownloadButton } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { LinkKeys } from "@/components/ui/link-keys";
import { Notice, Page } from "@/components/ui/page";
import { ScrollToAnchor } from "@/components/ui/scroll-to-anchor";
import { Tabs } from "@/components/ui/tabs";
import { Time } from "@/components/ui/time";
import { apiAddress } from "@/lib/api/address";
import { requireAccess } from "@/lib/auth/session";
import { POSTING_KINDS } from "@/lib/fates/series-fate";
import { can } from "@/lib/services/actor";
import { getFate } from "@/lib/services/fates/get-fate";
import { idField } from "@/lib/services/fields";
import { pagingFields } from "@/lib/services/paging";
import { findSeries } from "@/lib/services/series/get-series";
import { countOf } from "@/lib/text/count";
import { revealHidden } from "@/lib/text/hidden-characters";
import { About, CandidateOf } from "./about";
import { Changes } from "./changes";
import { DeskCheckPanel } from "./desk-check/desk-check";
import { Discussion } from "./discussion";
import { FatePanel, hasFateToShow, OverruleButton } from "./fate-panel";
import { Matches } from "./matches";
import { Patches } from "./patches";
import { CostPanel } from "./review/cost-panel";
import { FindingsPanel } from "./review/findings-panel";
import { Reviewing, ReviewPanel } from "./review/review-panel";
import { Versions } from "./versions";

const querySchema = z.object({
  posting: idField.optional(),
  tab: z.enum(["patches", "discussion", "changes", "cost"]).default("patches"),
  patch: z.coerce.number().int().min(1).optional(),
  file: z.string().optional(),
  line: idField.optional(),
  since: idField.optional(),
  page: pagingFields.page.unwrap().optional(),
  activityPage: pagingFields.page,
});

const loadSeries = cache(
  async (id: number) => (await findSeries((await requireAccess("viewer")).db, id)) ?? notFound(),
);

export async function generateMetadata(props: RouteProps): Promise<Metadata> {
  return { title: revealHidden((await loadSeries(await readId(props))).title) };
}

export default async function SeriesPage(props: RouteProps): Promise<ReactNode> {
  const viewer = await requireAccess("viewer");
  const id = await readId(props);
  const query = await readQuery(querySchema, props);
  const series = await loadSeries(id);
  const { versions } = series;
  const chosen = versions.find((version) => version.id === query.posting);
  // A version that was joined to another series, or parted from this one, takes its address along.
  if (query.posting && !chosen)
    redirect(`/series/${(await loadSeries(query.posting)).id}?posting=${query.posting}&tab=${query.tab}`);
  const posting =
    chosen ?? versions.find((version) => id !== series.id && version.id === id) ?? versions.at(-1) ?? notFound();
  const section = { viewer, seriesId: series.id, postingId: posting.id };
  const fate = await getFate(viewer.db, posting.id);
  const hrefOf = (postingId: number, tab: string = query.tab): string =>
    `/series/${series.id}?posting=${postingId}${tab === "patches" ? "" : `&tab=${tab}`}`;
  const tabs = [
    { name: "patches", label: "Patches", count: posting.patchCount },
    { name: "discussion", label: "Discussion", count: posting.replyCount },
    { name: "changes", label: "Changes" },
    { name: "cost", label: "Cost" },
  ].map((tab) => ({ ...tab, href: hrefOf(posting.id, tab.name), isCurrent: tab.name === query.tab }));
  const neighbour = (step: number): string => hrefOf((versions[versions.indexOf(posting) + step] ?? posting).id);

  return (
    <Page
      title={posting.title}
      description={
        <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <StandingBadge {...posting} fate={series.fate} fateReason={series.fateReason} stale={fate.stale} />
          {posting.kind !== "patches" && <Badge>{POSTING_KINDS[posting.kind]}</Badge>}
          {series.isSample && <InventedBadge />}
          <PrivateBadge of={series} />
          <span className="wrap-anywhere">
            v{posting.version} by {posting.authorName || posting.authorAddress}, <Time at={posting.postedAt} /> ·{" "}
            {posting.reviewedPatches.length} of {countOf(posting.patchCount, "patch", "patches")} reviewed
          </span>
          {posting.findingCount > 0 && (
            <Link className="link" href={hrefOf(posting.id, "discussion")}>
              {countOf(posting.findingCount, "finding")}
            </Link>
          )}
          <a className="link xl:hidden" href="#beside">
            Review and versions
          </a>
        </span>
      }
      actions={
        <>
          <OverruleButton section={section} />
          <DownloadButton
            href={apiAddress("GET /postings/{id}/patches.mbox", { id: posting.id })}
            title="For git am, with the tags from its replies"
          >
            Patches
          </DownloadButton>
          <DownloadButton
            href={apiAddress("GET /postings/{id}/thread.mbox", { id: posting.id })}
            title="All its mail, to answer in your mail program"
          >
            Thread
          </DownloadButton>
          {can(viewer.actor, "maintainer") && (
            <VisibilityButton kind="series" of={{ id: series.id, circleId: series.circleId }} />
          )}
        </>
      }
    >
      <ScrollToAnchor />
      <LinkKeys
        links={[
          ...tabs.map(({ name, href }, index) => ({ keys: String(index + 1), label: `Show the ${name}`, href })),
          { keys: "[", label: "Earlier version", href: neighbour(-1) },
          { keys: "]", label: "Later version", href: neighbour(1) },
        ]}
      />
      {posting.supersededAt && (
        <Notice tone="warn">
          A later version replaced this one on <Time at={posting.supersededAt} />.{" "}
          <Link className="underline" href={hrefOf(series.latestPostingId)}>
            Open v{series.version}
          </Link>
        </Notice>
      )}
      <Reviewing {...section}>
        <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,1fr)_22rem]">
          <div className="flex min-w-0 flex-col gap-4">
            {hasFateToShow(fate) && <FatePanel section={section} fate={fate} kind={posting.kind} />}
            {query.tab === "patches" && <Matches {...section} />}
            <Tabs label="This version" tabs={tabs} />
            {query.tab === "patches" && posting.kind !== "pull_request" && <DeskCheckPanel {...section} />}
            {query.tab === "patches" && <Patches section={section} posting={posting} page={query.page} place={query} />}
            {query.tab === "discussion" && <FindingsPanel {...section} />}
            {query.tab === "discussion" && <Discussion section={section} posting={posting} page={query.page ?? 1} />}
            {query.tab === "changes" && (
              <Changes section={section} versions={versions} since={query.since} page={query.page ?? 1} />
            )}
            {query.tab === "cost" && <CostPanel {...section} />}
          </div>
          <div
            id="beside"
            className="flex min-w-0 flex-col gap-4 xl:sticky xl:top-16 xl:max-h-[calc(100vh-5rem)] xl:overflow-y-auto"
          >
            <ReviewPanel {...section} />
            <CandidateOf section={section} series={series} />
            <Versions section={section} series={series} hrefOf={hrefOf} />
            <ActivityPanel viewer={viewer} item={{ kind: "series", id: series.id }} page={query.activityPage} />
            <About posting={posting} />
            {can(viewer.actor, "admin") && (
              <div>
                <DeleteButton
                  noun="mail"
                  route="DELETE /mail/{messageId}"
                  input={{ messageId: posting.rootMessageId }}
                  listHref="/series"
                />
              </div>
            )}
          </div>
        </div>
      </Reviewing>
    </Page>
  );
}
