import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type RouteProps, readQuery } from "@/app/page-input";
import { hrefWithQuery } from "@/components/charts/rows-href";
import { ClusterTable } from "@/components/clusters/cluster-table";
import { DescribeBug } from "@/components/clusters/describe-bug";
import { GettingStarted } from "@/components/getting-started";
import { ButtonLink, DownloadButton } from "@/components/ui/button";
import { EmptyState, Page, Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { type Tab, Tabs } from "@/components/ui/tabs";
import { apiAddress } from "@/lib/api/address";
import { requireAccess } from "@/lib/auth/session";
import { CLUSTER_STATUSES, STATUS_LABELS } from "@/lib/identity/cluster-status";
import { can } from "@/lib/services/actor";
import {
  type ClusterList,
  type ClusterQuery,
  clusterQuerySchema,
  hasClusters,
  listClusters,
} from "@/lib/services/clusters/list-clusters";
import { ClusterFilters } from "./cluster-filters";

export const metadata: Metadata = { title: "Clusters" };

const querySchema = clusterQuerySchema.extend({ status: clusterQuerySchema.shape.status.unwrap().default("open") });

const UNPAGED = { page: null, perPage: null };

function statusTabs(query: ClusterQuery, { statusCounts, countedUpTo }: ClusterList): Tab[] {
  const all = Object.values(statusCounts).reduce((sum, count) => sum + count);
  return [...CLUSTER_STATUSES, "all" as const].map((status) => ({
    href: hrefWithQuery("/clusters", { ...query, ...UNPAGED, status }),
    label: status === "all" ? "All" : STATUS_LABELS[status],
    count: status === "all" ? all : statusCounts[status],
    mayBeMore: (status === "all" ? Object.values(statusCounts) : [statusCounts[status]]).some((n) => n === countedUpTo),
    isCurrent: status === query.status,
  }));
}

export default async function ClustersPage(props: RouteProps): Promise<ReactNode> {
  const { db, actor } = await requireAccess("visitor");
  const query = await readQuery(querySchema, props);
  const list = await listClusters(db, query, { exact: false });
  if (list.total === 0 && !(await hasClusters(db))) return <GettingStarted actor={actor} />;

  const exportLink = can(actor, "viewer") && (
    <DownloadButton href={hrefWithQuery(apiAddress("GET /clusters.csv", {}), { ...query, ...UNPAGED })}>
      CSV
    </DownloadButton>
  );
  const tabs = statusTabs(query, list);
  return (
    <Page
      title="Clusters"
      description="Each is one root cause, however many titles it crashed under."
      actions={
        <>
          {can(actor, "maintainer") && <DescribeBug />}
          {exportLink}
        </>
      }
    >
      <ClusterFilters query={query} />
      <Tabs label="Status" tabs={tabs} />
      <Panel flush>
        {list.items.length > 0 ? (
          <ClusterTable
            rows={list.items}
            oneStatus={query.status !== "all"}
            sorting={{ sort: query.sort, order: query.order }}
            abilities={{ decide: can(actor, "maintainer") }}
          />
        ) : (
          <EmptyState
            title="No cluster matches"
            description="The tabs above count the matches under each status."
            actions={<ButtonLink href="/clusters?status=all">Clear the filters</ButtonLink>}
          />
        )}
        <Pagination
          page={list.page}
          perPage={list.perPage}
          total={list.total}
          mayBeMore={tabs.find((tab) => tab.isCurrent)?.mayBeMore}
        />
      </Panel>
    </Page>
  );
}
