import { type Database, Prisma, type Report } from "@/lib/db/client";
import { read } from "@/lib/db/read";
import { orNotFound, Refusal } from "@/lib/errors";
import { type Page, type Paging, pageOf, sliceOf } from "@/lib/services/paging";
import { type StoredCrash, storedCrash } from "@/lib/services/reports/parsed-columns";

const COLUMNS = [
  ...(["id", "bugId", "title", "type", "corrupted", "function", "guiltyFile", "seenAt", "dated"] as const),
  ...(["kernelVersion", "kernelRepository", "kernelCommit", "receivedAt", "source", "url"] as const),
];
const SHOWN = Prisma.raw(`"${COLUMNS.join('", "')}"`);

export type ReportRow = Pick<Report, (typeof COLUMNS)[number]>;

export type FullReport = ReportRow & { text: string; crash: StoredCrash | null; parserVersion: number };

/** Newest first. */
export async function listReports(db: Database, bugId: number, paging: Paging): Promise<Page<ReportRow>> {
  const { skip, take } = sliceOf(paging);
  const [[bug], reports] = await Promise.all([
    read<{ reportCount: number }>(db)`SELECT "reportCount" FROM "Bug" WHERE id = ${bugId}`,
    read<ReportRow>(db)`
      SELECT ${SHOWN} FROM "Report" WHERE "bugId" = ${bugId} ORDER BY "seenAt" DESC, id DESC LIMIT ${take} OFFSET ${skip}`,
  ]);
  return pageOf(reports, orNotFound(bug, `Bug ${bugId}`).reportCount, paging);
}

export async function findReport(db: Database, id: number): Promise<FullReport | null> {
  const [report] = await read<FullReport>(
    db,
  )`SELECT ${SHOWN}, text, crash, "parserVersion" FROM "Report" WHERE id = ${id}`;
  return report ? { ...report, crash: storedCrash(report) } : null;
}

/** The log that a report came from, byte for byte. */
export async function readLog(db: Database, reportId: number): Promise<Uint8Array> {
  const report = await db.report.findUnique({ where: { id: reportId }, select: { log: { select: { bytes: true } } } });
  const { log } = orNotFound(report, `Report ${reportId}`);
  if (!log) throw new Refusal("forbidden", "This log also holds something private, so it cannot be downloaded.");
  return log.bytes;
}
