import type { ClusterStatus, Database, DecisionKind } from "@/lib/db/client";
import type { ClusterRef } from "@/lib/services/identity/find-cluster";
import { type Page, type Paging, pageOf, sliceOf } from "@/lib/services/paging";

export type HistoryEntry = {
  id: number;
  kind: DecisionKind;
  actorName: string;
  decidedAt: Date;
  reason: string | null;
  status: ClusterStatus | null;
  subsystems: string[];
  /** The bug that stood for each side: what stayed, then the duplicate or what was split off. */
  sides: { id: number; title: string }[];
  reportCount: number;
  undoes: { id: number; kind: DecisionKind } | null;
  isUndone: boolean;
};

/** Every decision about the cluster's bugs, newest first. */
export async function decisionHistory(db: Database, cluster: ClusterRef, paging: Paging): Promise<Page<HistoryEntry>> {
  const where = { bugs: { some: { bugId: { in: cluster.bugIds } } } };
  const decisions = await db.decision.findMany({
    where,
    include: {
      bugs: {
        where: { isLead: true },
        orderBy: { side: "asc" },
        select: { bug: { select: { id: true, title: true } } },
      },
      undoes: { select: { id: true, kind: true } },
      undoneBy: { select: { id: true } },
      reports: { select: { reportId: true } },
    },
    orderBy: { id: "desc" },
    ...sliceOf(paging),
  });
  const entries = decisions.map(
    ({ id, kind, actorName, decidedAt, reason, status, subsystems, undoes, ...decision }) => ({
      ...{ id, kind, actorName, decidedAt, reason, status, subsystems, undoes },
      sides: decision.bugs.map(({ bug }) => bug),
      reportCount: decision.reports.length,
      isUndone: decision.undoneBy !== null,
    }),
  );
  return pageOf(entries, await db.decision.count({ where }), paging);
}
