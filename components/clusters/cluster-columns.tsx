"use client";

import { createColumnHelper, rowSelectionFeature, tableFeatures } from "@tanstack/react-table";
import { Check, GitPullRequest } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { CameBackBadge, Impact, StatusBadge, SubsystemBadges } from "@/components/cluster-badges";
import { PrivateBadge } from "@/components/privacy/private-badge";
import { Badge, InventedBadge } from "@/components/ui/badge";
import { Time } from "@/components/ui/time";
import type { ClusterRow } from "@/lib/services/clusters/list-clusters";
import { countOf, formatCount } from "@/lib/text/count";

type ColumnLook = { sortAs?: string; firstOrder?: "asc"; numeric?: boolean; className?: string };

export const features = tableFeatures({ rowSelectionFeature, columnMeta: {} as ColumnLook });

const column = createColumnHelper<typeof features, ClusterRow>();

function ClusterCell({ cluster }: { cluster: ClusterRow }): ReactNode {
  return (
    <>
      <Link
        href={`/clusters/${cluster.id}`}
        prefetch={false}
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

export const allColumns = column.columns([
  column.accessor("title", {
    header: "Cluster",
    cell: ({ row }) => <ClusterCell cluster={row.original} />,
    meta: { sortAs: "title", firstOrder: "asc", className: "w-full md:min-w-64" },
  }),
  column.accessor("impact", {
    header: "Impact",
    cell: ({ row }) => <Impact {...row.original} />,
    meta: { sortAs: "impact", className: "max-md:hidden" },
  }),
  column.accessor("status", {
    header: "Status",
    cell: ({ getValue }) => <StatusBadge status={getValue()} />,
    meta: { sortAs: "status", firstOrder: "asc" },
  }),
  column.accessor("hasReproducer", {
    header: "Repro",
    cell: ({ getValue }) =>
      getValue() && <Check role="img" aria-label="Has a reproducer" className="size-4 text-good" />,
    meta: { sortAs: "reproducer", className: "max-md:hidden" },
  }),
  column.accessor("bugCount", {
    header: "Bugs",
    cell: ({ getValue }) => formatCount(getValue()),
    meta: { sortAs: "bugs", numeric: true, className: "max-md:hidden" },
  }),
  column.accessor("reportCount", {
    header: "Reports",
    cell: ({ getValue }) => formatCount(getValue()),
    meta: { sortAs: "reports", numeric: true, className: "max-md:hidden" },
  }),
  column.accessor("firstSeenAt", {
    header: "First seen",
    cell: ({ getValue }) => <Time at={getValue()} />,
    meta: { sortAs: "firstSeen", className: "text-muted max-xl:hidden" },
  }),
  column.accessor("lastSeenAt", {
    header: "Last seen",
    cell: ({ getValue }) => <Time at={getValue()} />,
    meta: { sortAs: "lastSeen", className: "text-muted max-md:hidden" },
  }),
]);

export const columnsButStatus = allColumns.filter(({ header }) => header !== "Status");
