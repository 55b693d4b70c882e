import type { Database } from "@/lib/db/client";
import { type CommitMention, groupByCommit, mergeMentions } from "@/lib/identity/commit";
import { evidenceInForce, isLandedFix } from "@/lib/identity/evidence";
import { syzbotUrl } from "@/lib/identity/outside-urls";
import type { ClusterRef } from "@/lib/services/identity/find-cluster";

export type MemberBug = {
  id: number;
  title: string;
  altTitles: string[];
  type: string;
  impact: number;
  isLead: boolean;
  joinedBy: string | null;
  splitFromId: number | null;
  outsideIds: { source: string; id: string }[];
  url: string | null;
  primaryReportId: number | null;
  hasIntactReport: boolean;
  reportCount: number;
  firstSeenAt: Date;
  lastSeenAt: Date;
  fixes: (CommitMention & { isPostedOnly: boolean })[];
};

/** The lead bug first, then the oldest. */
export async function clusterMembers(db: Database, cluster: ClusterRef): Promise<MemberBug[]> {
  const bugs = await db.bug.findMany({
    where: { id: { in: cluster.bugIds }, absorbedById: null },
    omit: { frames: true, matchKeys: true },
    include: {
      outsideIds: { select: { source: true, id: true }, orderBy: { rank: "asc" } },
      evidence: true,
      primaryReport: { select: { corrupted: true } },
    },
    orderBy: [{ firstSeenAt: "asc" }, { id: "asc" }],
  });
  const members = bugs.map((bug): MemberBug => {
    const { id, title, altTitles, type, impact, joinedBy, splitFromId, outsideIds } = bug;
    const { primaryReportId, reportCount, firstSeenAt, lastSeenAt } = bug;
    const fixes = groupByCommit(evidenceInForce(bug.evidence).filter((fact) => fact.kind === "fix")).map(
      (mentions) => ({
        ...mergeMentions(mentions),
        isPostedOnly: !mentions.some(isLandedFix),
      }),
    );
    return {
      ...{ id, title, altTitles, type, impact, joinedBy, splitFromId, outsideIds },
      ...{ primaryReportId, reportCount, firstSeenAt, lastSeenAt, fixes },
      hasIntactReport: bug.primaryReport?.corrupted === false,
      isLead: id === cluster.leadBugId,
      url: outsideIds[0] ? syzbotUrl(outsideIds[0]) : null,
    };
  });
  return members.sort((a, b) => Number(b.isLead) - Number(a.isLead));
}
