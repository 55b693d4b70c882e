"use client";

import { Check, GitPullRequest } from "lucide-react";
import type { ReactNode } from "react";
import { CameBackBadge, Impact, StatusBadge, SubsystemBadges } from "@/components/cluster-badges";
import { PrivateBadge } from "@/components/privacy/private-badge";
import { Badge, InventedBadge } from "@/components/ui/badge";
import { type Column, column, numeric } from "@/components/ui/data-table";
import { Link } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import type { ClusterQuery, ClusterRow } from "@/lib/services/clusters/list-clusters";
import { countOf, formatCount } from "@/lib/text/count";

const WIDE_ONLY = { className: "max-md:hidden" };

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

export const COLUMNS: Column<ClusterRow, ClusterQuery["sort"]>[] = [
  column({ heading: "Cluster", sortAs: "title", firstOrder: "asc", className: "w-full md:min-w-64" }, (row) => (
    <ClusterCell cluster={row} />
  )),
  column({ heading: "Impact", sortAs: "impact", ...WIDE_ONLY }, (row) => <Impact {...row} />),
  column({ heading: "Status", sortAs: "status", firstOrder: "asc" }, (row) => <StatusBadge status={row.status} />),
  column(
    { heading: "Repro", sortAs: "reproducer", ...WIDE_ONLY },
    (row) => row.hasReproducer && <Check role="img" aria-label="Has a reproducer" className="size-4 text-good" />,
  ),
  numeric({ heading: "Bugs", sortAs: "bugs", ...WIDE_ONLY }, (row) => formatCount(row.bugCount)),
  numeric({ heading: "Reports", sortAs: "reports", ...WIDE_ONLY }, (row) => formatCount(row.reportCount)),
  column({ heading: "First seen", sortAs: "firstSeen", className: "text-muted max-xl:hidden" }, (row) => (
    <Time at={row.firstSeenAt} />
  )),
  column({ heading: "Last seen", sortAs: "lastSeen", className: "text-muted max-md:hidden" }, (row) => (
    <Time at={row.lastSeenAt} />
  )),
];
