"use client";

import { Check, GitPullRequest } from "lucide-react";
import type { ReactNode } from "react";
import { CameBackBadge, Impact, StatusBadge, SubsystemBadges } from "@/components/cluster-badges";
import { PrivateBadge } from "@/components/privacy/private-badge";
import { Badge, InventedBadge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import type { ClusterQuery, ClusterRow } from "@/lib/services/clusters/list-clusters";
import { countOf, formatCount } from "@/lib/text/count";

type Column = {
  label: string;
  sortAs: ClusterQuery["sort"];
  firstOrder?: "asc";
  look?: { numeric?: boolean; className: string };
  cell: (cluster: ClusterRow) => ReactNode;
};

const COUNT = { numeric: true, className: "max-md:hidden" };

function ClusterCell({ cluster }: { cluster: ClusterRow }): ReactNode {
  return (
    <>
      <Link
        href={`/clusters/${cluster.id}`}
        data-row-link={cluster.id}
        className="wrap-anywhere line-clamp-2 font-medium outline-none hover:text-accent"
      >
        {cluster.title}
      </Link>
      <div className="mt-0.5 flex flex-wrap items-center gap-x-2 gap-y-0.5 text-muted text-xs">
        <span className="tabular-nums">#{cluster.id}</span>
        <span className="md:hidden">
          <Impact {...cluster} />
        </span>
        {cluster.isSample && <InventedBadge />}
        <PrivateBadge of={cluster} />
        <SubsystemBadges subsystems={cluster.subsystems} />
        {cluster.isRecurrence && <CameBackBadge />}
        {cluster.candidateCount > 0 && (
          <Badge tone="accent">
            <GitPullRequest /> {countOf(cluster.candidateCount, "candidate")}
          </Badge>
        )}
        <span className="wrap-anywhere font-mono text-[11px] max-md:hidden">{cluster.guiltyFile}</span>
      </div>
    </>
  );
}

export const COLUMNS: Column[] = [
  {
    label: "Cluster",
    sortAs: "title",
    firstOrder: "asc",
    look: { className: "w-full md:min-w-64" },
    cell: (cluster) => <ClusterCell cluster={cluster} />,
  },
  { label: "Impact", sortAs: "impact", look: { className: "max-md:hidden" }, cell: (row) => <Impact {...row} /> },
  { label: "Status", sortAs: "status", firstOrder: "asc", cell: ({ status }) => <StatusBadge status={status} /> },
  {
    label: "Repro",
    sortAs: "reproducer",
    look: { className: "max-md:hidden" },
    cell: (row) => row.hasReproducer && <Check role="img" aria-label="Has a reproducer" className="size-4 text-good" />,
  },
  { label: "Bugs", sortAs: "bugs", look: COUNT, cell: ({ bugCount }) => formatCount(bugCount) },
  { label: "Reports", sortAs: "reports", look: COUNT, cell: ({ reportCount }) => formatCount(reportCount) },
  {
    label: "First seen",
    sortAs: "firstSeen",
    look: { className: "text-muted max-xl:hidden" },
    cell: ({ firstSeenAt }) => <Time at={firstSeenAt} />,
  },
  {
    label: "Last seen",
    sortAs: "lastSeen",
    look: { className: "text-muted max-md:hidden" },
    cell: ({ lastSeenAt }) => <Time at={lastSeenAt} />,
  },
];
