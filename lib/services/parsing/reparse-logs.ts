import { groupBy, unique } from "@/lib/collections";
import type { Crash } from "@/lib/crash/crash";
import { parseCrashes } from "@/lib/crash/parse";
import { insertRows, updateRows } from "@/lib/db/bulk";
import type { Database, Queryable } from "@/lib/db/client";
import { queueForMatching } from "@/lib/db/queries/pending-matches";
import { nextLogIds } from "@/lib/db/queries/reparse";
import { readTitle } from "@/lib/identity/title";
import { BugPlacer } from "@/lib/services/identity/bug-placer";
import { changingIdentity, type Realm, refreshBugs } from "@/lib/services/identity/refresh";
import { decodeText } from "@/lib/text/decode";
import { type Find, type LogPlan, planLog, type Update } from "./plan-log";
import { isChanged } from "./tally";

const BATCH = { logs: 100, bytes: 4 * 1024 * 1024 };

type ParsedLog = { id: number; text: string; crashes: Crash[] };

async function planLogs(db: Queryable, logs: ParsedLog[]): Promise<LogPlan[]> {
  const reports = await db.report.findMany({
    where: { logId: { in: logs.map((log) => log.id) } },
    orderBy: { position: "asc" },
  });
  const byLog = groupBy(reports, (report) => report.logId);
  return logs.map((log) => planLog(byLog.get(log.id) ?? [], log.crashes, log.text));
}

async function storeUpdates(tx: Queryable, updates: Update[]): Promise<number[]> {
  // A log's positions are unique, so those that change step aside first.
  const shifted = updates.filter(({ report, position }) => report.position !== position);
  await updateRows(
    tx,
    "Report",
    shifted.map(({ report }) => ({ id: report.id, position: -1 - report.position })),
  );
  await updateRows(
    tx,
    "Report",
    shifted.map(({ report, position }) => ({ id: report.id, position })),
  );
  const changed = updates.filter(isChanged);
  await updateRows(
    tx,
    "Report",
    changed.map(({ report, parsed }) => ({ id: report.id, ...parsed })),
  );
  await updateRows(
    tx,
    "Report",
    updates.map(({ report, parsed }) => ({ id: report.id, parserVersion: parsed.parserVersion })),
  );
  return changed.flatMap(({ report }) => [report.bugId, report.homeBugId]);
}

async function storeFinds(tx: Queryable, finds: Find[]): Promise<number[]> {
  if (finds.length === 0) return [];
  const homes = await tx.bug.findMany({
    where: { id: { in: unique(finds.map(({ sibling }) => sibling.homeBugId)) } },
    select: { id: true, isSample: true, circleId: true },
  });
  const rows = [];
  for (const alike of groupBy(homes, ({ isSample, circleId }) => `${isSample} ${circleId}`).values()) {
    const own = finds.filter(({ sibling }) => alike.some(({ id }) => id === sibling.homeBugId));
    const placements = own.map((find) => {
      return {
        find,
        title: readTitle(find.parsed.title),
        matchKeys: find.parsed.matchKeys,
        seenAt: find.sibling.seenAt,
      };
    });
    const placer = await BugPlacer.load(tx, placements, alike[0] as Realm);
    for (const placement of placements) {
      const { sibling, position, parsed } = placement.find;
      const { id: _, ...shared } = sibling;
      const bugId = await placer.place(placement);
      rows.push({ ...shared, ...parsed, position, statedTitles: [], bugId, homeBugId: bugId });
    }
    await placer.save();
  }
  await insertRows(tx, "Report", rows);
  return rows.map((row) => row.bugId);
}

/** Parses the next few logs again, and stores the results if asked. No report changes its bug here. Null after the last log. */
export async function reparseLogs(
  db: Database,
  afterId: number,
  { apply, noiseFrames }: { apply: boolean; noiseFrames: string[] },
): Promise<{ lastId: number; plans: LogPlan[] } | null> {
  const ids = await nextLogIds(db, afterId, BATCH.logs, BATCH.bytes);
  const lastId = ids.at(-1);
  if (lastId === undefined) return null;
  const logs = (await db.log.findMany({ where: { id: { in: ids } }, orderBy: { id: "asc" } })).map(({ id, bytes }) => {
    const text = decodeText(bytes);
    return { id, text, crashes: parseCrashes(text, { noiseFrames }) };
  });
  if (!apply) return { lastId, plans: await planLogs(db, logs) };
  return changingIdentity(db, async (tx) => {
    const plans = await planLogs(tx, logs);
    const updated = await storeUpdates(
      tx,
      plans.flatMap((plan) => plan.updates),
    );
    const bugIds = unique([
      ...updated,
      ...(await storeFinds(
        tx,
        plans.flatMap((plan) => plan.finds),
      )),
    ]);
    await refreshBugs(tx, bugIds);
    await queueForMatching(tx, bugIds);
    return { lastId, plans };
  });
}
