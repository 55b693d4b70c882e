import { type Database, type Decision, type DecisionKind, Prisma } from "@/lib/db/client";
import { anyId } from "@/lib/db/read";
import type { ClusterRef } from "@/lib/services/identity/find-cluster";
import { type Page, type Paging, readPage } from "@/lib/services/paging";

export type HistoryEntry = Pick<
  Decision,
  "id" | "kind" | "actorName" | "decidedAt" | "reason" | "status" | "subsystems"
> & {
  /** The bug that stood for each side: what stayed, then the duplicate or what was split off. */
  sides: { id: number; title: string }[];
  reportCount: number;
  undoes: { id: number; kind: DecisionKind } | null;
  isUndone: boolean;
};

/** Every decision about the cluster's bugs, newest first. */
export function decisionHistory(db: Database, cluster: ClusterRef, paging: Paging): Promise<Page<HistoryEntry>> {
  const decisions = Prisma.sql`
    SELECT id, kind, "actorName", "decidedAt", reason, status, subsystems,
      ARRAY(SELECT json_build_object('id', id, 'title', title) FROM "DecisionBug" JOIN "Bug" ON id = "bugId"
        WHERE "decisionId" = d.id AND "isLead" ORDER BY side) AS sides,
      (SELECT count(*) FROM "DecisionReport" WHERE "decisionId" = d.id) AS "reportCount",
      (SELECT json_build_object('id', id, 'kind', kind) FROM "Decision" WHERE id = d."undoesId") AS undoes,
      (SELECT count(*) > 0 FROM "Decision" WHERE "undoesId" = d.id) AS "isUndone"
    FROM "Decision" d WHERE id = ANY(ARRAY(SELECT "decisionId" FROM "DecisionBug" WHERE "bugId" = ${anyId(cluster.bugIds)}))`;
  return readPage(db, decisions, "id DESC", paging);
}
