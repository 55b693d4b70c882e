import type { Database, DraftRun } from "@/lib/db/client";
import type { DraftRequest } from "@/lib/drafting/draft-loop";
import { readDraftSettings } from "@/lib/drafting/settings";
import { isRefusal, Refusal } from "@/lib/errors";
import { readTarget } from "@/lib/runner/target";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { abandoned } from "@/lib/services/keep-alive";
import { storedCrash } from "@/lib/services/reports/parsed-columns";
import { loadBugInputs } from "@/lib/services/test-jobs/test-inputs";
import { KernelTree } from "@/lib/sources/kernel-tree";
import { endDraftRun } from "./draft-runs";
import { recordDraft } from "./record-draft";

/** The runs that wait, and those whose process has died. */
export async function dueDraftRuns(db: Database): Promise<number[]> {
  const runs = await db.draftRun.findMany({
    where: { OR: [{ status: "queued" }, abandoned()] },
    select: { id: true },
    orderBy: { id: "asc" },
  });
  return runs.map(({ id }) => id);
}

async function requestFor(db: Database, { bugId }: DraftRun): Promise<DraftRequest> {
  const settings = readDraftSettings(process.env);
  const report = await db.report.findFirst({ where: { primaryOf: { some: { id: bugId } } } });
  const crash = report && storedCrash(report);
  const target = report && (crash ? { ...crash, text: report.text } : readTarget(report.text));
  if (!target) throw new Refusal("invalid_input", "No crash was recognised in this bug's report.");

  const { bugIds } = await requireCluster(db, bugId);
  const { reproducer, config, commits, expected } = await loadBugInputs(db, bugId, bugIds);
  const tree = await KernelTree.open(settings.tree);
  const seenAt = await Promise.all(commits.map((commit) => tree.resolveCommit(commit)));
  const altTitles = [...target.altTitles, expected.title, ...expected.altTitles];
  return { target: { ...target, altTitles }, settings, revision: seenAt.find(Boolean) ?? "HEAD", reproducer, config };
}

/** An interrupted run is never started again: that would spend tokens that nobody asked for. */
export async function runQueuedDraft(db: Database, id: number, stop: AbortSignal): Promise<void> {
  const [run] = await db.draftRun.updateManyAndReturn({
    where: { id, status: "queued" },
    data: { status: "running", aliveAt: new Date() },
  });
  try {
    if (!run) throw new Refusal("unavailable", "The process that ran it has stopped.");
    await recordDraft(db, run, { ...(await requestFor(db, run)), stop });
  } catch (error) {
    if (!isRefusal(error)) throw error;
    await endDraftRun(db, id, error.message);
  }
}
