import type { ReactNode } from "react";
import { Likelihood } from "@/components/suggestions/likelihood";
import { Link } from "@/components/ui/link";
import { Notice, Panel } from "@/components/ui/page";
import { can } from "@/lib/services/actor";
import { type Lineage as ClusterLineage, clusterLineage } from "@/lib/services/lineage/cluster-lineage";
import { countOf } from "@/lib/text/count";
import type { SectionProps } from "../section";
import { lanesOf } from "./lanes";
import { RevealForm } from "./reveal-form";
import { Timeline } from "./timeline";

function describeSpans({ spans, reveal }: ClusterLineage, isFixed: boolean): string {
  const span = (name: string, days: number | null): string =>
    `${name}: ${days === null ? "unknown" : countOf(Math.round(days), "day")}`;
  return [
    span("Time to find", spans.toFind),
    ...(reveal ? [span("hidden (D1)", spans.d1), span("reachable but unfound (D2)", spans.d2)] : []),
    ...(isFixed ? [span("time to fix", spans.toFix)] : []),
  ].join(" · ");
}

function describeUnknowns({ causes, fixes, recurrences, tree }: ClusterLineage, isRecurrence: boolean): string {
  const treeWouldHelp = causes.length + fixes.length + recurrences.length > 0 && !tree.isConfigured;
  return [
    isRecurrence &&
      !recurrences.some(({ relation }) => relation === "predecessor") &&
      "An earlier bug had this title, but has not been imported.",
    causes.length === 0 && "The commit that introduced it is unknown.",
    treeWouldHelp &&
      "First releases, and which kernels hold a fix, are unknown without a kernel tree (Settings, Trees).",
    tree.error && "The kernel tree could not be read; an admin can see why under Settings, Trees.",
  ]
    .filter(Boolean)
    .join(" ");
}

function MayAlsoClose({ clusterId, others }: { clusterId: number; others: ClusterLineage["mayAlsoClose"] }): ReactNode {
  if (others.length === 0) return null;
  return (
    <div>
      <h3 className="font-semibold text-xs">This fix may also close</h3>
      <ul aria-label="This fix may also close">
        {others.slice(0, 20).map(({ id, title, probability }) => (
          <li key={id} className="flex items-start justify-between gap-3 py-0.5">
            <Link href={`/compare?a=${clusterId}&b=${id}`} className="link wrap-anywhere">
              {title}
            </Link>
            <Likelihood probability={probability} />
          </li>
        ))}
      </ul>
    </div>
  );
}

export async function Lineage({ viewer: { db, actor }, cluster }: SectionProps): Promise<ReactNode> {
  const lineage = await clusterLineage(db, cluster);
  const { quietDays, sinceFix } = lineage;
  const unknowns = describeUnknowns(lineage, cluster.isRecurrence);
  return (
    <Panel
      id="lineage"
      title="Lineage"
      description={describeSpans(lineage, cluster.status === "fixed")}
      actions={can(actor, "maintainer") && <RevealForm clusterId={cluster.id} reveal={lineage.reveal} />}
      flush
    >
      <Timeline lanes={lanesOf(cluster, lineage)} />
      <div className="flex flex-col gap-2 border-t p-3 empty:hidden">
        {sinceFix === "regression" && <Notice tone="bad">It has crashed on a kernel that holds this fix.</Notice>}
        {sinceFix === "lacks_fix" && <Notice>It has crashed since the fix, but only on kernels that lack it.</Notice>}
        {quietDays && (
          <Notice>Quiet, not fixed: no report has arrived for {countOf(quietDays, "day")}, and no fix is known.</Notice>
        )}
        <MayAlsoClose clusterId={cluster.id} others={lineage.mayAlsoClose} />
        {unknowns && <p className="text-muted text-xs">{unknowns}</p>}
      </div>
    </Panel>
  );
}
