import { groupBy, unique } from "@/lib/collections";
import { insertRows, reserveIds, updateRows } from "@/lib/db/bulk";
import type { Queryable, Report } from "@/lib/db/client";
import { addImport } from "@/lib/db/queries/imported-rows";
import { findLogs } from "@/lib/db/queries/known-rows";
import { outsideKey, type Placed } from "./outside-bugs";
import type { Entry, PreparedReport } from "./prepare-record";

type KnownReport = Pick<Report, "logId" | "position" | "outsideId" | "homeBugId" | "dated"> & {
  id?: number;
  isSample?: boolean;
};

function reportColumns(
  { log, parsed, statedTitles, text, crash }: PreparedReport,
  { entry, bugId }: Placed,
  { source, importId }: { source: string; importId: number },
  now: Date,
): Record<string, unknown> {
  const { url = null, kernelRepository = null, kernelCommit = null, configUrl = null } = log;
  return {
    ...{ ...parsed, text, crash, bugId, source, url, kernelRepository, kernelCommit, configUrl },
    statedTitles: unique(statedTitles),
    seenAt: (log.date ?? now).toISOString(),
    importIds: [importId],
    mailId: entry.mailId ?? null,
  };
}

/** The logs and reports of one batch. A report is known by its log's hash, its place in it, and its outside bug. */
export class ReportStore {
  private constructor(
    private readonly tx: Queryable,
    private readonly logIds: Map<string, number>,
    private readonly byPlace: Map<string, KnownReport[]>,
    private readonly newLogIds: Set<number>,
  ) {}

  /** Stores the logs that are new, and loads the reports that they already have. */
  static async open(tx: Queryable, entries: Entry[]): Promise<ReportStore> {
    const logs = new Map(entries.flatMap((entry) => entry.reports).map((report) => [report.sha256, report.log.bytes]));
    if (logs.size === 0) return new ReportStore(tx, new Map(), new Map(), new Set());
    const stored = await findLogs(tx, [...logs.keys()]);
    for (const { sha256 } of stored) logs.delete(sha256);
    const ids = await reserveIds(tx, "Log", logs.size);
    const added = [...logs].map(([sha256, bytes], index) => ({ id: ids[index] as number, sha256, bytes }));
    await insertRows(tx, "Log", added);
    const positions = unique(entries.flatMap((entry) => entry.reports).map(({ position }) => position));
    const reports = await tx.report.findMany({
      where: { logId: { in: stored.map((log) => log.id) }, position: { in: positions } },
      select: {
        id: true,
        logId: true,
        position: true,
        outsideId: true,
        homeBugId: true,
        dated: true,
        homeBug: { select: { isSample: true } },
      },
    });
    const logIds = new Map([...stored, ...added].map((log) => [log.sha256, log.id]));
    return new ReportStore(
      tx,
      logIds,
      groupBy(
        reports.map(({ homeBug, ...report }) => ({ ...report, ...homeBug })),
        ({ logId, position }) => `${logId} ${position}`,
      ),
      new Set(added.map((log) => log.id)),
    );
  }

  /** The bug that already holds this very crash, whichever way it came. */
  bugHolding(report: PreparedReport): number | undefined {
    const twins = this.twinsOf(report);
    return (twins.find((twin) => twin.outsideId === "") ?? twins.find((twin) => !twin.isSample))?.homeBugId;
  }

  /** Writes the reports that are new, and marks their entries as new. Returns the logs that it was the first to use. */
  async save(placed: Placed[], arrival: { source: string; importId: number }, now: Date): Promise<number[]> {
    const rows: Record<string, unknown>[] = [];
    const broughtAgain: number[] = [];
    const newlyDated = new Map<number, Date>();
    const firstUsed = new Set<number>();
    for (const item of placed) {
      for (const report of item.entry.reports) {
        const [known, logId] = [this.knownAs(report, item), this.logIds.get(report.sha256) as number];
        if (known?.id) broughtAgain.push(known.id);
        if (!known) rows.push({ ...this.remember(report, item), ...reportColumns(report, item, arrival, now) });
        else if (known.id && report.log.date && !known.dated) newlyDated.set(known.id, report.log.date);
        else continue;
        item.isNew = true;
        if (this.newLogIds.has(logId)) firstUsed.add(logId);
        else item.changesBug = true;
      }
    }
    await insertRows(this.tx, "Report", rows);
    await addImport(this.tx, "Report", broughtAgain, arrival.importId);
    await this.saveLinks(placed.filter(({ entry }) => entry.links.length > 0));
    const dated = [...newlyDated].map(([id, seenAt]) => ({ id, seenAt, dated: true }));
    await updateRows(this.tx, "Report", dated);
    for (const logId of firstUsed) this.newLogIds.delete(logId);
    return [...firstUsed];
  }

  /** An outside bug can have several ids, and a report may have come under any of them. */
  private knownAs(report: PreparedReport, { entry, bugId }: Placed): KnownReport | undefined {
    return this.twinsOf(report).find((twin) =>
      entry.outsideIds.length > 0 ? twin.outsideId !== "" && twin.homeBugId === bugId : twin.outsideId === "",
    );
  }

  /** So that the rest of the batch finds it. */
  private remember({ sha256, position, log }: PreparedReport, { entry, bugId }: Placed): KnownReport {
    const logId = this.logIds.get(sha256) as number;
    const outsideId = entry.outsideIds[0] ? outsideKey(entry.outsideIds[0]) : "";
    const known = { logId, position, outsideId, homeBugId: bugId, dated: log.date !== undefined };
    this.byPlace.set(`${logId} ${position}`, [...this.twinsOf({ sha256, position }), known]);
    return known;
  }

  private async saveLinks(placed: Placed[]): Promise<void> {
    for (const item of placed) {
      const { reports, links, mailId = null } = item.entry;
      const own = reports.map(({ sha256, position }) => ({ logId: this.logIds.get(sha256), position }));
      const stored = await this.tx.report.findMany({ where: { OR: own, homeBugId: item.bugId }, select: { id: true } });
      const rows = stored.flatMap(({ id }) => links.map((key) => ({ key, reportId: id, mailId })));
      if ((await insertRows(this.tx, "ReportLink", rows, "skip")) === 0) continue;
      item.isNew = item.changesBug = true;
      await this.tx.report.updateMany({
        where: { id: { in: stored.map(({ id }) => id) }, mailId: null },
        data: { mailId },
      });
    }
  }

  private twinsOf({ sha256, position }: Pick<PreparedReport, "sha256" | "position">): KnownReport[] {
    return this.byPlace.get(`${this.logIds.get(sha256)} ${position}`) ?? [];
  }
}

/** Release 0.1 stored every log under the hash of its very bytes, and such a log must not come in a second time. */
export async function keepStoredHashes(tx: Queryable, entries: Entry[]): Promise<void> {
  const reports = entries.flatMap((entry) => entry.reports).filter((report) => report.exactSha256);
  if (reports.length === 0) return;
  const logs = await findLogs(tx, unique(reports.flatMap((report) => report.exactSha256 ?? [])));
  const stored = new Set(logs.map((log) => log.sha256));
  for (const report of reports)
    if (report.exactSha256 && stored.has(report.exactSha256)) report.sha256 = report.exactSha256;
}
