import { groupBy, unique } from "@/lib/collections";
import type { Queryable } from "@/lib/db/client";
import { bugsSharingFixKeys } from "@/lib/db/queries/match-inputs";
import { describeCommit, groupByCommit, mergeMentions } from "@/lib/identity/commit";
import { BLANKET_FIX_BUGS, evidenceInForce, isLandedFix } from "@/lib/identity/evidence";

/** A commit that several bugs name as their fix, but that is not proof enough to merge them. */
export type SharedFix = {
  basis: "posted_fix" | "blanket_fix";
  commit: string;
  bugs: { id: number; clusterId: number }[];
};

export async function sharedFixesOf(db: Queryable, bugIds: number[]): Promise<SharedFix[]> {
  const sharing = await bugsSharingFixKeys(db, bugIds);
  if (sharing.length < 2) return [];
  const evidence = await db.evidence.findMany({
    where: { bugId: { in: sharing }, kind: { in: ["fix", "unfix"] } },
    include: { bug: { select: { clusterId: true } } },
  });
  const fixes = [...groupBy(evidence, (fact) => fact.bugId).values()]
    .flatMap((own) => evidenceInForce(own))
    .filter((fact) => fact.kind === "fix");
  return groupByCommit(fixes).flatMap((mentions): SharedFix[] => {
    const bugs = new Map(mentions.map(({ bugId, bug }) => [bugId, { id: bugId, clusterId: bug.clusterId }]));
    const landedFor = unique(mentions.filter(isLandedFix).map((mention) => mention.bugId)).length;
    const isBlanket = bugs.size > BLANKET_FIX_BUGS;
    if (bugs.size < 2 || (landedFor === bugs.size && !isBlanket)) return [];
    const commit = describeCommit(mergeMentions(mentions));
    return [{ basis: isBlanket ? "blanket_fix" : "posted_fix", commit, bugs: [...bugs.values()] }];
  });
}
