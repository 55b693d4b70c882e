import { unique } from "@/lib/collections";
import type { Cluster, Queryable, SuggestionBasis } from "@/lib/db/client";
import { matchInputs } from "@/lib/db/queries/match-inputs";
import type { OpenSuggestion } from "@/lib/db/queries/suggestions";
import { anyId, read } from "@/lib/db/read";
import { encoderReasons } from "@/lib/encoder/reasons";
import { isOpen } from "@/lib/identity/cluster-status";
import { describeCommit } from "@/lib/identity/commit";
import { BLANKET_FIX_BUGS } from "@/lib/identity/evidence";
import { clustersById } from "@/lib/services/identity/find-cluster";
import { storedCrash } from "@/lib/services/reports/parsed-columns";
import { reasonsBetween } from "@/lib/suggestions/prose-reasons";
import type { Reason } from "@/lib/suggestions/reasons";
import { type Sighting, type Specimen, writtenSpecimen } from "@/lib/suggestions/specimen";
import { countOf } from "@/lib/text/count";
import { DAY_MS } from "@/lib/text/dates";

export type SuggestionView = {
  id: number;
  basis: SuggestionBasis;
  probability: number;
  rankerProbability: number | null;
  sharedFix: string | null;
  reasons: Reason[];
  /** Such as "May already be fixed by …". */
  fixNote: string | null;
  cluster: Cluster;
  other: Cluster;
};

/** `words` is the text of a bug that was reported in words. */
export type BugSighting = Sighting & { id: number; reportId: number | null; words?: string };

/** Below this a suggestion shows on its cluster's page, but asks for nobody's time. */
export const QUEUE_PROBABILITY = 0.2;

/** Fuzzers go on testing kernels without the fix for a few weeks. */
const FIX_SPREAD_DAYS = 60;

export async function loadSightings(db: Queryable, bugIds: number[]): Promise<Map<number, BugSighting>> {
  const [bugs, reports] = await Promise.all([
    matchInputs(db, unique(bugIds)),
    read<{ id: number; crash: unknown; words: string | null }>(db)`
      SELECT id, crash, CASE WHEN type = 'described' THEN text END AS words FROM "Report"
      WHERE id = ANY(ARRAY(SELECT "primaryReportId" FROM "Bug" WHERE id = ${anyId(bugIds)}))`,
  ]);
  return new Map(
    bugs.map(({ id, title, date, primaryReportId: reportId }) => {
      const report = reports.find((one) => one.id === reportId);
      return [
        id,
        { id, title, date, reportId, words: report?.words ?? undefined, crash: report ? storedCrash(report) : null },
      ];
    }),
  );
}

/** Enough of a specimen to give reasons with. */
export function sightedSpecimen({ title, date, crash, words }: BugSighting): Specimen {
  if (words !== undefined) return writtenSpecimen("words", { title, date, text: words });
  return { kind: "crash", title, date, crash: crash && { ...crash, text: "" }, context: "", files: [] };
}

export function reasonsForBugs(a: BugSighting, b: BugSighting): Reason[] {
  return reasonsBetween(sightedSpecimen(a), sightedSpecimen(b));
}

/** What it would mean for the unresolved one of two clusters if they were one bug. */
export function fixNoteOf(a: Cluster, b: Cluster): string | null {
  const [open, fixed] = a.status === "fixed" ? [b, a] : [a, b];
  if (fixed.status !== "fixed" || !isOpen(open.status)) return null;
  const named = fixed.fixHash || fixed.fixTitle;
  const fix = named ? describeCommit({ commitHash: fixed.fixHash, commitTitle: fixed.fixTitle }) : `#${fixed.id}'s fix`;
  const daysAfter = fixed.closedAt ? Math.floor((+open.lastSeenAt - +fixed.closedAt) / DAY_MS) : 0;
  return daysAfter > FIX_SPREAD_DAYS
    ? `#${open.id} may already be fixed by ${fix}, but was seen ${countOf(daysAfter, "day")} after it: check the kernel that it ran on.`
    : `#${open.id} may already be fixed by ${fix}.`;
}

export function sharedFixReasons({ basis, sharedFix }: Pick<OpenSuggestion, "basis" | "sharedFix">): Reason[] {
  if (basis === "ranker") return [];
  const text =
    basis === "posted_fix"
      ? `one posted patch is meant to fix both, ${sharedFix}`
      : `${sharedFix} closes both, but over ${BLANKET_FIX_BUGS} bugs in all, so it may be a blanket mitigation`;
  return [{ supports: true, text }];
}

/** The first suggestion for each pair of clusters. */
export function onePerPair(suggestions: OpenSuggestion[]): OpenSuggestion[] {
  const pairs = new Map<string, OpenSuggestion>();
  for (const suggestion of suggestions) {
    const pair = [suggestion.clusterId, suggestion.otherClusterId].sort().join();
    if (!pairs.has(pair)) pairs.set(pair, suggestion);
  }
  return [...pairs.values()];
}

export async function describeSuggestions(db: Queryable, suggestions: OpenSuggestion[]): Promise<SuggestionView[]> {
  if (suggestions.length === 0) return [];
  const bugIds = suggestions.flatMap(({ bugId, otherBugId }) => [bugId, otherBugId]);
  const clusterIds = suggestions.flatMap(({ clusterId, otherClusterId }) => [clusterId, otherClusterId]);
  const [sightings, clusters] = await Promise.all([loadSightings(db, bugIds), clustersById(db, clusterIds)]);
  return suggestions.flatMap(({ bugId, otherBugId, clusterId, otherClusterId, ...suggestion }) => {
    const [cluster, other] = [clusterId, otherClusterId].map((id) => clusters.find((each) => each.id === id));
    const [ours, theirs] = [sightings.get(bugId), sightings.get(otherBugId)];
    // Someone may have merged one of them since the list was read.
    if (!cluster || !other || !ours || !theirs) return [];
    const reasons = [...sharedFixReasons(suggestion), ...encoderReasons(suggestion), ...reasonsForBugs(ours, theirs)];
    const isLikely = suggestion.basis !== "ranker" || suggestion.probability >= QUEUE_PROBABILITY;
    return { ...suggestion, reasons, fixNote: isLikely ? fixNoteOf(cluster, other) : null, cluster, other };
  });
}
