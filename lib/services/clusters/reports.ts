import type { Database, Prisma } from "@/lib/db/client";
import { orNotFound, Refusal } from "@/lib/errors";
import { type Page, type Paging, pageOf, sliceOf } from "@/lib/services/paging";
import { type StoredCrash, storedCrash } from "@/lib/services/reports/parsed-columns";

const select = {
  id: true,
  bugId: true,
  title: true,
  type: true,
  corrupted: true,
  function: true,
  guiltyFile: true,
  kernelVersion: true,
  kernelRepository: true,
  kernelCommit: true,
  seenAt: true,
  dated: true,
  receivedAt: true,
  source: true,
  url: true,
} satisfies Prisma.ReportSelect;

export type ReportRow = Prisma.ReportGetPayload<{ select: typeof select }>;

export type FullReport = ReportRow & { text: string; crash: StoredCrash | null; parserVersion: number };

/** Newest first. */
export async function listReports(db: Database, bugId: number, paging: Paging): Promise<Page<ReportRow>> {
  const bug = orNotFound(
    await db.bug.findUnique({ where: { id: bugId }, select: { reportCount: true } }),
    `Bug ${bugId}`,
  );
  const reports = await db.report.findMany({
    where: { bugId },
    select,
    orderBy: [{ seenAt: "desc" }, { id: "desc" }],
    ...sliceOf(paging),
  });
  return pageOf(reports, bug.reportCount, paging);
}

export async function findReport(db: Database, id: number): Promise<FullReport | null> {
  const report = await db.report.findUnique({
    where: { id },
    select: { ...select, text: true, crash: true, parserVersion: true },
  });
  return report && { ...report, crash: storedCrash(report) };
}

/** The log that a report came from, byte for byte. */
export async function readLog(db: Database, reportId: number): Promise<Uint8Array> {
  const report = await db.report.findUnique({ where: { id: reportId }, select: { log: { select: { bytes: true } } } });
  const { log } = orNotFound(report, `Report ${reportId}`);
  if (!log) throw new Refusal("forbidden", "This log also holds something private, so it cannot be downloaded.");
  return log.bytes;
}
