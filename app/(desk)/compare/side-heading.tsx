import type { ReactNode } from "react";
import { Impact, StatusBadge, SubsystemBadges } from "@/components/cluster-badges";
import { PrivateBadge } from "@/components/privacy/private-badge";
import { Badge, InventedBadge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import { countOf } from "@/lib/text/count";
import type { Comparison } from "./use-triage";

export function SideHeading({ side, keepsTitle }: { side: Comparison["left"]; keepsTitle: boolean }): ReactNode {
  const { cluster, bug } = side;
  return (
    <div className="flex min-w-0 flex-col gap-1.5 p-3">
      <h2 className="wrap-anywhere font-semibold">
        <Link className="hover:underline" href={`/clusters/${cluster.id}?bug=${bug.id}`}>
          <span className="font-normal text-muted">#{cluster.id}</span> {cluster.title}
        </Link>
      </h2>
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 overflow-hidden text-xs">
        <StatusBadge status={cluster.status} />
        <Impact type={cluster.type} impact={cluster.impact} />
        <SubsystemBadges subsystems={cluster.subsystems} most={2} />
        {cluster.hasReproducer && <Badge>Reproducer</Badge>}
        {cluster.isSample && <InventedBadge />}
        <PrivateBadge of={cluster} />
        {keepsTitle && <Badge tone="accent">Keeps its title</Badge>}
      </div>
      <p className="wrap-anywhere text-muted text-xs">
        First seen <Time at={cluster.firstSeenAt} /> · {countOf(cluster.reportCount, "report")}
        {cluster.bugCount > 1 && ` in ${countOf(cluster.bugCount, "bug")}`}
        {bug.kernelVersion && ` · ${bug.kernelVersion}`}
      </p>
      {bug.title !== cluster.title && <p className="wrap-anywhere text-muted text-xs">Shown: {bug.title}</p>}
      {cluster.fixTitle && <p className="wrap-anywhere text-muted text-xs">Fix: {cluster.fixTitle}</p>}
    </div>
  );
}
