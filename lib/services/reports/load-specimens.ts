import { isPresent, unique } from "@/lib/collections";
import type { Queryable } from "@/lib/db/client";
import { type MatchInput, matchInputs, patchInputs, reportsInLogs } from "@/lib/db/queries/match-inputs";
import { DIFF_CHARACTERS, type Specimen, specimenOf, writtenSpecimen } from "@/lib/suggestions/specimen";
import { decodeText } from "@/lib/text/decode";
import { storedCrash } from "./parsed-columns";

/** Of a longer log only the crash's own lines are compared. */
const MOST_LOG_BYTES = 2 * 1024 * 1024;

/** Each bug as the ranker sees it, from its primary report. */
export async function loadSpecimens(db: Queryable, bugs: MatchInput[]): Promise<Specimen[]> {
  const reports = await reportsInLogs(db, bugs.map((bug) => bug.primaryReportId).filter(isPresent), MOST_LOG_BYTES);
  return bugs.map(({ title, date, primaryReportId }) => {
    const report = reports.find(({ id }) => id === primaryReportId);
    if (!report) return specimenOf({ title, date, crash: null, log: "" });
    if (report.type === "described") return writtenSpecimen("words", { title, date, text: report.text });
    const stored = storedCrash(report);
    const crash = stored && { ...stored, text: report.text, startLine: report.log ? stored.startLine : 1 };
    return specimenOf({ title, date, crash, log: report.log ? decodeText(report.log) : report.text });
  });
}

export async function bugSpecimens(db: Queryable, bugIds: number[]): Promise<Map<number, Specimen>> {
  const bugs = bugIds.length > 0 ? await matchInputs(db, unique(bugIds)) : [];
  const specimens = bugs.length > 0 ? await loadSpecimens(db, bugs) : [];
  return new Map(bugs.map(({ id }, at) => [id, specimens[at] as Specimen]));
}

export async function patchSpecimens(db: Queryable, patchIds: number[]): Promise<Map<number, Specimen>> {
  const patches = patchIds.length > 0 ? await patchInputs(db, unique(patchIds), DIFF_CHARACTERS) : [];
  return new Map(patches.map((patch) => [patch.id, writtenSpecimen("patch", patch)]));
}
