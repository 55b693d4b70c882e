import type { Metadata } from "next";
import { notFound, redirect } from "next/navigation";
import { cache, type ReactNode } from "react";
import { z } from "zod";
import { type RouteProps, readId, readQuery } from "@/app/page-input";
import { ActivityPanel } from "@/components/activity/activity-panel";
import { Page } from "@/components/ui/page";
import { ScrollToAnchor } from "@/components/ui/scroll-to-anchor";
import { requireAccess } from "@/lib/auth/session";
import { can } from "@/lib/services/actor";
import { clusterMembers } from "@/lib/services/clusters/members";
import { findReport } from "@/lib/services/clusters/reports";
import { idField } from "@/lib/services/fields";
import { findCluster } from "@/lib/services/identity/find-cluster";
import { pagingFields } from "@/lib/services/paging";
import { localTreePaths } from "@/lib/services/sightings/local-trees";
import { revealHidden } from "@/lib/text/hidden-characters";
import { BugReports } from "./bug-reports";
import { Candidates } from "./candidates/candidates";
import { ClusterActions } from "./cluster-actions";
import { Conflicts } from "./conflicts";
import { Details, Summary } from "./details";
import { History } from "./history";
import { LikelyFixes } from "./likely-fixes";
import { Lineage } from "./lineage/lineage";
import { Maintainers } from "./maintainers";
import { Members } from "./members";
import { MixedStacksWarning } from "./mixed-stacks";
import { ReportView } from "./report-view";
import { Reproducers } from "./reproducers";
import type { SectionProps } from "./section";
import { LikelyFixNotice, Suggestions } from "./suggestions";
import { Thread } from "./thread";
import { WhereIsFix } from "./where-is-fix";

const querySchema = z.object({
  bug: idField.optional(),
  report: idField.optional(),
  bugPage: pagingFields.page,
  reproducerPage: pagingFields.page,
  reportPage: pagingFields.page,
  historyPage: pagingFields.page,
  activityPage: pagingFields.page,
  mailPage: pagingFields.page,
  candidatePage: pagingFields.page,
});

const loadSection = cache(async (id: number): Promise<SectionProps> => {
  const viewer = await requireAccess("visitor");
  return { viewer, cluster: (await findCluster(viewer.db, id)) ?? notFound() };
});

export async function generateMetadata(props: RouteProps): Promise<Metadata> {
  return { title: revealHidden((await loadSection(await readId(props))).cluster.title) };
}

export default async function ClusterPage(props: RouteProps): Promise<ReactNode> {
  const id = await readId(props);
  const section = await loadSection(id);
  const { cluster, viewer } = section;
  const { db, actor } = viewer;
  const query = await readQuery(querySchema, props);
  if (id !== cluster.id)
    redirect(`/clusters/${cluster.id}?${query.report ? `report=${query.report}` : `bug=${query.bug ?? id}`}`);

  const [members, asked, trees] = await Promise.all([
    clusterMembers(db, cluster),
    query.report ? findReport(db, query.report) : null,
    localTreePaths(db),
  ]);
  const bug =
    members.find((member) => member.id === (asked?.bugId ?? query.bug)) ??
    members.find((member) => member.hasIntactReport) ??
    members.find((member) => member.reportCount > 0);
  const report =
    asked && asked.bugId === bug?.id ? asked : bug?.primaryReportId ? await findReport(db, bug.primaryReportId) : null;
  // Visitors of a public installation see the crash, but no reproducer, patch, cost or name.
  const isMember = can(actor, "viewer");

  return (
    <Page
      title={cluster.title}
      description={<Summary cluster={cluster} linksSections={isMember} />}
      actions={can(actor, "maintainer") && <ClusterActions {...section} />}
    >
      <ScrollToAnchor />
      {isMember && <Conflicts {...section} />}
      {isMember && <MixedStacksWarning {...section} />}
      {isMember && <LikelyFixNotice {...section} />}
      {isMember && <WhereIsFix {...section} />}
      {isMember && <LikelyFixes {...section} />}
      <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,1fr)_21rem]">
        <div className="flex min-w-0 flex-col gap-4">
          <ReportView
            report={report}
            bugTitle={bug?.title === cluster.title ? undefined : bug?.title}
            canDownload={isMember}
            opensSource={isMember && trees.length > 0}
            canDelete={can(actor, "admin")}
          />
          {isMember && <Thread {...section} page={query.mailPage} />}
          {bug && bug.reportCount > 1 && (
            <BugReports {...section} bug={bug} shownId={report?.id} page={query.reportPage} />
          )}
          <Members
            clusterId={cluster.id}
            members={members}
            page={query.bugPage}
            shownId={bug?.id}
            canSplit={can(actor, "maintainer")}
            canDelete={can(actor, "admin")}
          />
          {isMember && <Suggestions {...section} />}
        </div>
        <div className="flex min-w-0 flex-col gap-4">
          <Details cluster={cluster} members={members} report={report} />
          {isMember && (
            <ActivityPanel viewer={viewer} item={{ kind: "cluster", id: cluster.id }} page={query.activityPage} />
          )}
          {isMember && <Reproducers {...section} page={query.reproducerPage} />}
          {isMember && <Maintainers {...section} />}
          {isMember && <History {...section} page={query.historyPage} />}
        </div>
      </div>
      {isMember && <Candidates {...section} page={query.candidatePage} />}
      {isMember && <Lineage {...section} />}
    </Page>
  );
}
