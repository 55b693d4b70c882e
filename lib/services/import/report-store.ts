import { groupBy, unique } from "@/lib/collections";
import { insertRows, updateRows } from "@/lib/db/bulk";
import type { Queryable } from "@/lib/db/client";
import { outsideKey, type Placed } from "./outside-bugs";
import type { Entry, PreparedReport } from "./prepare-record";

type KnownReport = {
  id?: number;
  logId: number;
  position: number;
  outsideId: string;
  homeBugId: number;
  dated: boolean;
  isSample?: boolean;
};

/** The logs and reports of one batch. A report is known by its log's hash, its place in it, and its outside bug. */
export class ReportStore {
  private constructor(
    private readonly tx: Queryable,
    private readonly logIds: Map<string, number>,
    private readonly byLog: Map<number, KnownReport[]>,
  ) {}

  /** Stores the logs that are new, and loads the reports that they already have. */
  static async open(tx: Queryable, entries: Entry[]): Promise<ReportStore> {
    const logs = new Map(entries.flatMap((entry) => entry.reports).map((report) => [report.sha256, report.log.bytes]));
    if (logs.size === 0) return new ReportStore(tx, new Map(), new Map());
    const select = { id: true, sha256: true };
    const stored = await tx.log.findMany({ where: { sha256: { in: [...logs.keys()] } }, select });
    for (const { sha256 } of stored) logs.delete(sha256);
    const data = [...logs].map(([sha256, bytes]) => ({ sha256, bytes: bytes as Uint8Array<ArrayBuffer> }));
    const added = data.length > 0 ? await tx.log.createManyAndReturn({ data, select }) : [];
    const reports = await tx.report.findMany({
      where: { logId: { in: stored.map((log) => log.id) } },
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
        (report) => report.logId,
      ),
    );
  }

  /** The bug that already holds this very crash, whichever way it came. */
  bugHolding(report: PreparedReport): number | undefined {
    const twins = this.twinsOf(report);
    return (twins.find((twin) => twin.outsideId === "") ?? twins.find((twin) => !twin.isSample))?.homeBugId;
  }

  /** Writes the reports that are new, and marks their entries as new. */
  async save(placed: Placed[], source: string, now: Date): Promise<void> {
    const rows: Record<string, unknown>[] = [];
    const newlyDated = new Map<number, Date>();
    for (const item of placed) {
      const outsideId = item.entry.outsideIds[0] ? outsideKey(item.entry.outsideIds[0]) : "";
      for (const report of item.entry.reports) {
        const { date, url, kernelRepository, kernelCommit, configUrl } = report.log;
        // An outside bug can have several ids, and a report may have come under any of them.
        const known = this.twinsOf(report).find((twin) =>
          outsideId ? twin.outsideId !== "" && twin.homeBugId === item.bugId : twin.outsideId === "",
        );
        if (known?.id && date && !known.dated) newlyDated.set(known.id, date);
        else if (known) continue;
        item.isNew = true;
        if (known) continue;
        const logId = this.logIds.get(report.sha256) as number;
        const identity = {
          logId,
          position: report.position,
          outsideId,
          homeBugId: item.bugId,
          dated: date !== undefined,
        };
        this.byLog.set(logId, [...(this.byLog.get(logId) ?? []), identity]);
        rows.push({
          ...identity,
          ...report.parsed,
          bugId: item.bugId,
          statedTitles: unique(report.statedTitles),
          seenAt: date ?? now,
          source,
          url: url ?? null,
          kernelRepository: kernelRepository ?? null,
          kernelCommit: kernelCommit ?? null,
          configUrl: configUrl ?? null,
        });
      }
    }
    await insertRows(this.tx, "Report", rows);
    await updateRows(
      this.tx,
      "Report",
      [...newlyDated].map(([id, seenAt]) => ({ id, seenAt, dated: true })),
    );
  }

  private twinsOf({ sha256, position }: PreparedReport): KnownReport[] {
    return (this.byLog.get(this.logIds.get(sha256) as number) ?? []).filter((known) => known.position === position);
  }
}
