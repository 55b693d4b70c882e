import { unique } from "@/lib/collections";
import { reserveIds } from "@/lib/db/bulk";
import type { Database } from "@/lib/db/client";
import { orNotFound, Refusal } from "@/lib/errors";
import type { Actor } from "@/lib/services/actor";
import { changingIdentity, refreshBugs } from "@/lib/services/identity/refresh";
import { type DecisionResult, recordDecision } from "./record-decision";

/** Moves some of a bug's reports into a new bug, in a cluster of its own. New reports still join the original. */
export function splitReports(
  db: Database,
  actor: Actor,
  input: { id: number; reportIds: number[]; reason?: string },
): Promise<DecisionResult> {
  const reportIds = unique(input.reportIds);
  return changingIdentity(db, async (tx) => {
    const bug = orNotFound(await tx.bug.findUnique({ where: { id: input.id } }), `Bug ${input.id}`);
    const reports = await tx.report.findMany({
      where: { id: { in: reportIds }, bugId: bug.id },
      select: { title: true },
      orderBy: [{ corrupted: "asc" }, { id: "asc" }],
    });
    if (reports.length < reportIds.length) {
      throw new Refusal("conflict", "Some of these reports are not in this bug. Someone may have just moved them.");
    }
    if (!reports[0] || reports.length === bug.reportCount) {
      throw new Refusal("invalid_input", "Choose some of the bug's reports to split off, but not all of them.");
    }
    const [id] = (await reserveIds(tx, "Bug", 1)) as [number];
    const { title } = reports[0];
    await tx.bug.create({
      data: {
        id,
        clusterId: id,
        title,
        baseTitle: title,
        splitFromId: bug.id,
        isSample: bug.isSample,
        circleId: bug.circleId,
      },
    });
    await tx.report.updateMany({ where: { id: { in: reportIds } }, data: { bugId: id } });
    const moved = { createMany: { data: reportIds.map((reportId) => ({ reportId })) } };
    const sides = [bug.id, id].map((bugId) => ({ leadBugId: bugId, bugIds: [bugId] }));
    const decisionId = await recordDecision(
      tx,
      actor,
      { kind: "split_reports", reason: input.reason, reports: moved },
      sides,
    );
    await refreshBugs(tx, [bug.id, id]);
    return { decisionId, clusterId: id };
  });
}
