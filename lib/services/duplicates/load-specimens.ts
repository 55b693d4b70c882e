import { isPresent } from "@/lib/collections";
import type { Queryable } from "@/lib/db/client";
import { type MatchInput, reportsInLogs } from "@/lib/db/queries/match-inputs";
import { storedCrash } from "@/lib/services/import/parsed-columns";
import { type Specimen, specimenOf } from "@/lib/similarity/specimen";
import { decodeText } from "@/lib/text/decode";

/** Of a longer log only the crash's own lines are compared. */
const MOST_LOG_BYTES = 2 * 1024 * 1024;

/** Each bug as the ranker sees it, from its primary report. */
export async function loadSpecimens(db: Queryable, bugs: MatchInput[]): Promise<Specimen[]> {
  const reports = await reportsInLogs(db, bugs.map((bug) => bug.primaryReportId).filter(isPresent), MOST_LOG_BYTES);
  return bugs.map(({ title, date, primaryReportId }) => {
    const report = reports.find(({ id }) => id === primaryReportId);
    if (!report) return specimenOf({ title, date, crash: null, log: "" });
    const stored = storedCrash(report);
    const crash = stored && { ...stored, text: report.text, startLine: report.log ? stored.startLine : 1 };
    return specimenOf({ title, date, crash, log: report.log ? decodeText(report.log) : report.text });
  });
}
