import { groupBy, unique } from "@/lib/collections";
import { updateRows } from "@/lib/db/bulk";
import type { Queryable } from "@/lib/db/client";
import { type LocalReport, localReportsNear } from "@/lib/db/queries/local-reports";
import { chooseBug } from "@/lib/identity/choose-bug";
import { readTitle } from "@/lib/identity/title";
import { BugPlacer } from "./bug-placer";
import { type Realm, refreshBugs } from "./refresh";

export type Move = { id: number; bugId: number; homeBugId: number; newHomeId: number };

/** Moves reports to other bugs. One that a person split off stays where they put it. A local bug left empty is absorbed. */
export async function moveReports(tx: Queryable, moves: Move[]): Promise<void> {
  if (moves.length === 0) return;
  await updateRows(
    tx,
    "Report",
    moves.map(({ id, bugId, homeBugId, newHomeId }) => ({
      id,
      homeBugId: newHomeId,
      bugId: bugId === homeBugId ? newHomeId : bugId,
    })),
  );
  const destinationOf = new Map(moves.map((move) => [move.homeBugId, move.newHomeId]));
  const emptied = await tx.bug.findMany({
    where: { id: { in: [...destinationOf.keys()] }, homeReports: { none: {} }, outsideIds: { none: {} } },
    select: { id: true },
  });
  await updateRows(
    tx,
    "Bug",
    emptied.map(({ id }) => ({ id, absorbedById: destinationOf.get(id) })),
  );
  await refreshBugs(tx, unique(moves.flatMap((move) => [move.homeBugId, move.newHomeId])));
}

async function rehome(tx: Queryable, near: LocalReport[], realm: Realm): Promise<void> {
  const reports = near.map((report) => ({
    ...report,
    title: readTitle(report.statedTitles[0] ?? report.title),
    undated: report.dated ? undefined : report,
  }));
  const placer = await BugPlacer.load(tx, reports, realm);
  const outside = placer.known.filter((bug) => bug.hasOutsideId);
  const moves: Move[] = [];
  for (const report of reports) {
    const chosen =
      report.title.sequence > 1 ? outside.find((bug) => bug.title === report.title.title) : chooseBug(outside, report);
    const isStranded = outside.some((bug) => bug.id === report.homeBugId);
    const newHomeId = report.twinBugId ?? chosen?.id ?? (isStranded ? await placer.place(report) : report.homeBugId);
    if (newHomeId !== report.homeBugId) moves.push({ ...report, newHomeId });
  }
  await placer.save();
  await moveReports(tx, moves);
}

/**
 * After outside bugs arrive or change, puts the reports with their titles where they would have gone had those bugs
 * come first. So a crash from a local fuzzer and syzbot's bug of that title are one bug in either order.
 */
export async function rehomeLocalReports(tx: Queryable, outsideBugIds: number[], isSample: boolean): Promise<void> {
  const reports = await localReportsNear(tx, outsideBugIds, isSample);
  for (const [circleId, near] of groupBy(reports, (report) => report.circleId)) {
    await rehome(tx, near, { isSample, circleId });
  }
}
