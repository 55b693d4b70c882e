import type { ReactNode } from "react";
import { CameBackBadge, Impact, StatusBadge, SubsystemBadges } from "@/components/cluster-badges";
import { PrivateBadge } from "@/components/privacy/private-badge";
import { InventedBadge } from "@/components/ui/badge";
import { OutsideLink } from "@/components/ui/outside-link";
import { Facts, Panel } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { groupByCommit, mergeMentions } from "@/lib/identity/commit";
import { mainlineCommitUrl } from "@/lib/identity/outside-urls";
import type { MemberBug } from "@/lib/services/clusters/members";
import type { FullReport } from "@/lib/services/clusters/reports";
import type { ClusterRef } from "@/lib/services/identity/find-cluster";
import { countOf } from "@/lib/text/count";

const FIXES_LISTED = 5;

export function Summary({ cluster, linksSections }: { cluster: ClusterRef; linksSections: boolean }): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
      <span className="tabular-nums">#{cluster.id}</span>
      {cluster.isSample && <InventedBadge />}
      <PrivateBadge of={cluster} />
      <StatusBadge status={cluster.status} />
      {cluster.isRecurrence && <CameBackBadge />}
      <Impact {...cluster} />
      <SubsystemBadges subsystems={cluster.subsystems} most={6} />
      <span>
        {countOf(cluster.bugCount, "bug")}, {countOf(cluster.reportCount, "report")}
      </span>
      {linksSections && (
        <nav aria-label="On this page" className="flex gap-3 print:hidden">
          <a className="link" href="#suggestions">
            Duplicates
          </a>
          <a className="link" href="#candidates">
            Candidates
          </a>
          <a className="link" href="#lineage">
            Lineage
          </a>
        </nav>
      )}
    </div>
  );
}

function Explained({ why, children }: { why: string | null; children: ReactNode }): ReactNode {
  return (
    <>
      {children}
      {why && <p className="mt-0.5 text-muted text-xs first-letter:uppercase">{why}</p>}
    </>
  );
}

const code = (text: string | null | undefined): ReactNode => text && <code className="text-xs">{text}</code>;

function fixList(cluster: ClusterRef, members: MemberBug[]): ReactNode {
  const named = [
    { commitHash: cluster.fixHash, commitTitle: cluster.fixTitle },
    ...members.flatMap((bug) => bug.fixes),
  ];
  const fixes = groupByCommit(named.filter((fix) => fix.commitHash || fix.commitTitle)).map(mergeMentions);
  if (fixes.length === 0) return null;
  const listed = fixes.slice(0, FIXES_LISTED).map(({ commitHash, commitTitle }) => (
    <p key={commitHash ?? commitTitle} className="not-first:mt-1.5">
      {commitHash && (
        <OutsideLink href={cluster.isSample ? null : mainlineCommitUrl(commitHash)}>
          {code(commitHash.slice(0, 12))}
        </OutsideLink>
      )}{" "}
      {commitTitle}
    </p>
  ));
  return (
    <>
      {listed}
      {fixes.length > FIXES_LISTED && <p className="mt-1.5 text-muted">and {fixes.length - FIXES_LISTED} more</p>}
    </>
  );
}

export function Details({
  cluster,
  members,
  report,
}: {
  cluster: ClusterRef;
  members: MemberBug[];
  report: FullReport | null;
}): ReactNode {
  const crash = report?.crash;
  const access =
    crash?.access && `${crash.access.kind}${crash.access.size ? ` of ${countOf(crash.access.size, "byte")}` : ""}`;
  const status = (
    <Explained why={cluster.statusReason}>
      <StatusBadge status={cluster.status} /> {cluster.closedAt && <Time at={cluster.closedAt} />}
    </Explained>
  );
  const subsystems = <Explained why={cluster.subsystemReason}>{cluster.subsystems.join(", ") || "Unknown"}</Explained>;
  return (
    <Panel title="Details">
      <Facts
        facts={[
          ["Status", status],
          ["Fix", fixList(cluster, members)],
          ["Subsystem", subsystems],
          ["First seen", <Time key="first" at={cluster.firstSeenAt} exact />],
          ["Last seen", <Time key="last" at={cluster.lastSeenAt} exact />],
          ["Function", code(crash?.function)],
          ["Guilty file", code(crash?.guiltyFile)],
          ["Access", access],
          ["Slab cache", code(crash?.slabCache)],
          ["Locks", code(crash?.locks.join(", "))],
          ["System call", code(crash?.syscall)],
          ["Kernel", code(crash?.kernelVersion)],
          ["Commit", code(report?.kernelCommit?.slice(0, 12))],
          ["Architecture", crash?.architecture],
          ["Taint", code(crash?.taint)],
        ]}
      />
    </Panel>
  );
}
