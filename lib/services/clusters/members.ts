import { groupBy } from "@/lib/collections";
import type { Evidence, Queryable } from "@/lib/db/client";
import { anyId, read } from "@/lib/db/read";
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
  guiltyFile: string | null;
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

/** What its sources say of each bug, leaving out what they took back. */
export async function evidenceByBug(db: Queryable, { bugIds }: ClusterRef): Promise<Map<number, Evidence[]>> {
  const rows = await read<Evidence>(db)`SELECT * FROM "Evidence" WHERE "bugId" = ${anyId(bugIds)} ORDER BY id`;
  return new Map([...groupBy(rows, ({ bugId }) => bugId)].map(([bugId, own]) => [bugId, evidenceInForce(own)]));
}

/** The lead bug first, then the oldest. */
export async function clusterMembers(db: Queryable, cluster: ClusterRef): Promise<MemberBug[]> {
  const [bugs, evidence] = await Promise.all([
    read<Omit<MemberBug, "url" | "fixes">>(db)`
      SELECT id, title, "altTitles", type, impact, "guiltyFile", "joinedBy", "splitFromId", "primaryReportId", "reportCount",
        "firstSeenAt", "lastSeenAt", id = ${cluster.leadBugId} AS "isLead",
        ARRAY(SELECT json_build_object('source', source, 'id', id) FROM "OutsideId" WHERE "bugId" = b.id ORDER BY rank) AS "outsideIds",
        COALESCE((SELECT NOT corrupted FROM "Report" WHERE id = b."primaryReportId"), false) AS "hasIntactReport"
      FROM "Bug" b WHERE id = ${anyId(cluster.bugIds)} AND "absorbedById" IS NULL ORDER BY "isLead" DESC, "firstSeenAt", id`,
    evidenceByBug(db, cluster),
  ]);
  return bugs.map((bug) => ({
    ...bug,
    url: bug.outsideIds[0] ? syzbotUrl(bug.outsideIds[0]) : null,
    fixes: groupByCommit(evidence.get(bug.id)?.filter((fact) => fact.kind === "fix") ?? []).map((mentions) => ({
      ...mergeMentions(mentions),
      isPostedOnly: !mentions.some(isLandedFix),
    })),
  }));
}
