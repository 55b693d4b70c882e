import type { Database, DraftRun } from "@/lib/db/client";
import type { DraftRequest } from "@/lib/drafting/draft-loop";
import { readDraftSettings } from "@/lib/drafting/settings";
import { readTarget } from "@/lib/drafting/target";
import { isRefusal, Refusal } from "@/lib/errors";
import { COMMIT_HASH } from "@/lib/identity/commit";
import { requireCluster } from "@/lib/services/clusters/find-cluster";
import { storedCrash } from "@/lib/services/import/parsed-columns";
import { KernelTree } from "@/lib/sources/kernel-tree";
import { endDraftRun } from "./draft-runs";
import { recordDraft } from "./record-draft";

const SILENT_MILLISECONDS = 2 * 60_000;

/** The runs that wait, and those whose process has died. */
export async function dueDraftRuns(db: Database): Promise<number[]> {
  const abandoned = { status: "running", aliveAt: { lt: new Date(Date.now() - SILENT_MILLISECONDS) } } as const;
  const runs = await db.draftRun.findMany({
    where: { OR: [{ status: "queued" }, abandoned] },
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
  const reproducers = await db.reproducer.findMany({
    where: { bugId: { in: bugIds }, text: { not: null } },
    // A C program sorts before a syz program, and runs without syzkaller.
    orderBy: [{ obsolete: "asc" }, { language: "asc" }, { id: "desc" }],
    take: 20,
  });
  const chosen = reproducers.find((one) => one.bugId === bugId && !one.obsolete) ?? reproducers[0];
  // The control is surest to crash at the commit where the bug was seen.
  const seenAt = chosen?.kernelCommit ?? report.kernelCommit ?? "";
  const tree = await KernelTree.open(settings.tree);
  return {
    target,
    settings,
    revision: (COMMIT_HASH.test(seenAt) && (await tree.resolveCommit(seenAt))) || "HEAD",
    reproducer: chosen?.text ? { language: chosen.language === "c" ? "c" : "syz", content: chosen.text } : undefined,
    config: chosen?.configText ?? undefined,
  };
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
