import { earliest, latest, unique } from "@/lib/collections";
import { alternativeTitles, classifyTitle } from "@/lib/crash/classify-title";
import { insertRows, updateRows } from "@/lib/db/bulk";
import type { Database, Queryable } from "@/lib/db/client";
import { exclusively, lockUntilCommit } from "@/lib/db/lock";
import { type BugWithReportTotals, bugsWithReportTotals } from "@/lib/db/queries/bug-reports";
import { queueForMatching } from "@/lib/db/queries/pending-matches";
import { relatedBugIds } from "@/lib/db/queries/related-bugs";
import { markLinkedMail } from "@/lib/db/queries/report-links";
import { seeingEveryRow } from "@/lib/db/visibility/scoped-database";
import { deriveClusters } from "@/lib/identity/derive";
import { isOutsideKey, outsideKeys, titleKeys } from "@/lib/identity/match-keys";
import { deriveSightedFixes } from "@/lib/services/sightings/sighted-fixes";
import { routeFunction } from "@/lib/subsystem/route";
import { recordClusterEvents } from "./cluster-events";

const SEARCHED_FRAMES = 80;

/** Bugs and mail mix only within one realm: invented or real, and the team's or one circle's. */
export type Realm = { isSample: boolean; circleId: number | null };

/** Every change to reports, bugs, evidence or decisions runs in here, one at a time across all processes. */
export function changingIdentity<T>(db: Database, work: (tx: Queryable) => Promise<T>): Promise<T> {
  return exclusively(db, "identity", work);
}

/** For a transaction that was not opened by `changingIdentity`. Series share its lock, since they change clusters. */
export function lockSeries(tx: Queryable): Promise<void> {
  return lockUntilCommit(tx, "identity");
}

function derivedColumns(bug: BugWithReportTotals): { id: number } & Record<string, unknown> {
  const { primary } = bug;
  const byTitle = classifyTitle(bug.baseTitle);
  const kind = primary && (!primary.corrupted || byTitle.type === "other") ? primary : byTitle;
  const routed = primary?.subsystem
    ? { name: primary.subsystem, rule: primary.subsystemRule }
    : routeFunction(byTitle.function ?? "")[0];
  const dates = [bug.statedFirstSeenAt, bug.statedLastSeenAt, bug.firstReportAt, bug.lastReportAt];
  // A local bug's title came from its reports, whose keys already say how far that title can be trusted.
  const ownKeys =
    bug.hasOutsideId || bug.reportKeys.length === 0
      ? titleKeys([bug.baseTitle, ...bug.altTitles, ...alternativeTitles(bug.baseTitle)])
      : [];
  // syzbot's title for a crash in a helper is all there is to go by, until its report shows the helper's caller.
  const reportKeys = bug.hasOutsideId
    ? [...bug.reportKeys.filter((key) => !isOutsideKey(key)), ...(bug.hasOwnCrash ? [] : outsideKeys(ownKeys))]
    : bug.reportKeys;
  return {
    id: bug.id,
    primaryReportId: primary?.id ?? null,
    type: kind.type,
    impact: kind.impact,
    function: kind.function ?? primary?.function ?? null,
    frames: unique(primary?.frames ?? []).slice(0, SEARCHED_FRAMES),
    guiltyFile: primary?.guiltyFile ?? null,
    subsystem: routed?.name ?? null,
    subsystemRule: routed?.rule ?? null,
    reportCount: bug.reportCount,
    firstSeenAt: earliest(dates) ?? bug.createdAt,
    lastSeenAt: latest(dates) ?? bug.createdAt,
    matchKeys: bug.takesReports ? unique([...ownKeys, ...reportKeys]) : [],
  };
}

async function deriveAgain(tx: Queryable, bugIds: number[]): Promise<void> {
  await deriveSightedFixes(tx, bugIds);
  const ids = await relatedBugIds(tx, bugIds);
  const bugs = await tx.bug.findMany({
    where: { id: { in: ids } },
    omit: { matchKeys: true, altTitles: true, frames: true },
  });
  const evidence = await tx.evidence.findMany({ where: { bugId: { in: ids } } });
  const reproducers = await tx.reproducer.groupBy({ by: ["bugId"], where: { bugId: { in: ids } } });
  const decisions = await tx.decision.findMany({
    where: { undoneBy: null, bugs: { some: { bugId: { in: ids } } } },
    include: { bugs: { orderBy: { bugId: "asc" } } },
  });
  const reproducible = new Set(reproducers.map(({ bugId }) => bugId));
  const facts = bugs.map((bug) => ({ ...bug, hasReproducer: reproducible.has(bug.id) }));
  const { clusters, memberships } = deriveClusters(facts, evidence, decisions);

  const before = await tx.cluster.findMany({ where: { id: { in: ids } } });
  await insertRows(tx, "Cluster", clusters, "replace");
  await updateRows(tx, "Bug", memberships);
  const kept = new Set(clusters.map((cluster) => cluster.id));
  const gone = unique(bugs.map((bug) => bug.clusterId)).filter((id) => !kept.has(id));
  if (gone.length > 0) await tx.cluster.deleteMany({ where: { id: { in: gone } } });
  await recordClusterEvents(tx, { before, after: clusters, memberships, evidence, decisions });
  await queueForMatching(tx, ids);
}

/** Derives again the clusters that these bugs are in, or could be in. Call inside `changingIdentity`. */
export async function refreshClusters(tx: Queryable, bugIds: number[]): Promise<void> {
  if (bugIds.length > 0) await seeingEveryRow(tx, () => deriveAgain(tx, bugIds));
}

/** After a change to these bugs' reports or titles: their own figures, then their clusters. */
export async function refreshBugs(tx: Queryable, bugIds: number[]): Promise<void> {
  if (bugIds.length === 0) return;
  const bugs = await seeingEveryRow(tx, () => bugsWithReportTotals(tx, unique(bugIds)));
  await updateRows(tx, "Bug", bugs.map(derivedColumns));
  await seeingEveryRow(tx, () => markLinkedMail(tx, bugIds));
  await refreshClusters(tx, bugIds);
}
