import { UNNAMED_AUTHOR } from "@/lib/candidate/patch-file";
import { VERDICTS } from "@/lib/candidate/verdict";
import type { Database, DraftRun } from "@/lib/db/client";
import { type DraftedPatch, type DraftRequest, type DraftResult, draftPatch } from "@/lib/drafting/draft-loop";
import { type DraftStep, MODEL_STEPS } from "@/lib/drafting/journal";
import { isRefusal } from "@/lib/errors";
import { databaseOfCircle } from "@/lib/services/access/reader";
import { OPERATOR } from "@/lib/services/actor";
import { loadFeedback, loadGuidance } from "@/lib/services/candidates/cluster-context";
import { listCandidates } from "@/lib/services/candidates/list-candidates";
import { storeSubmission } from "@/lib/services/candidates/store-submission";
import { type ClusterRef, requireCluster } from "@/lib/services/identity/find-cluster";
import { keepAlive } from "@/lib/services/keep-alive";
import { testRunColumns } from "@/lib/services/test-runs/record-test-run";
import { storable } from "@/lib/text/decode";
import { endDraftRun } from "./draft-runs";

export type RecordedDraft = DraftResult & { draftRunId: number; clusterId: number; postingId: number | null };

const MAX_DETAIL_CHARACTERS = 30_000;
/** Leaves room in the prompt for the run's own failures. */
const MAX_EARLIER_FAILURES = 3;

async function saveStep(
  db: Database,
  { id: draftRunId, model, actorName }: DraftRun,
  { usage, ...step }: DraftStep,
): Promise<void> {
  const tokens = { inputTokens: usage?.input, outputTokens: usage?.output, cachedTokens: usage?.cached };
  const basis = usage?.estimated ? "estimated" : "measured";
  const cost = { side: "generation", activity: "drafting", basis, note: `Round ${step.round}: ${step.kind}` } as const;
  await db.draftStep.create({
    data: {
      ...step,
      summary: storable(step.summary),
      detail: storable(step.detail.slice(0, MAX_DETAIL_CHARACTERS)),
      draftRun: { connect: { id: draftRunId } },
      // A request that got no answer has an entry too, with its tokens unknown.
      costEntry: MODEL_STEPS.includes(step.kind)
        ? { create: { ...cost, ...tokens, draftRunId, model, actorName } }
        : undefined,
    },
  });
}

/** The candidates that a test or a person has turned down, and why, so that the model does not offer them again. */
async function earlierFailures(db: Database, cluster: ClusterRef): Promise<string[]> {
  const { candidates } = await listCandidates(db, cluster);
  const failed = candidates.filter(({ verdicts: [verdict], test, state }) => {
    const turnedDown = ["rejected", "changes_requested", "desk_rejected", "start_over"].includes(state);
    return verdict
      ? verdict.verdict !== "plausible"
      : turnedDown || ["still_crashes", "other_crash"].includes(test.result);
  });
  return Promise.all(
    failed.slice(-MAX_EARLIER_FAILURES).map(async ({ seriesId, diff, test, verdicts: [verdict] }) => {
      const { reviews } = await loadFeedback(db, seriesId);
      const said = [
        verdict && VERDICTS[verdict.verdict].meaning,
        verdict?.note,
        ...reviews.map(({ note }) => note),
      ].filter(Boolean);
      return `${diff.slice(0, 2500)}\nTest: ${test.reason}${said.length > 0 ? `\nA maintainer said: ${said.join(" ")}` : ""}`;
    }),
  );
}

function saveCandidate(db: Database, run: DraftRun, patch: DraftedPatch, commit: string | null): Promise<number> {
  const { id: draftRunId, bugId, model, actorName } = run;
  return db.$transaction(async (tx) => {
    const record = { ...patch, bugId, model, author: UNNAMED_AUTHOR, baseCommit: commit };
    const { postingId } = await storeSubmission(tx, { ...OPERATOR, name: actorName }, record);
    await tx.testRun.create({
      data: {
        ...testRunColumns(patch.testRun),
        bugId,
        postingId,
        runner: "Drafting",
        kernelCommit: commit,
        log: patch.log && storable(patch.log),
      },
    });
    await tx.costEntry.updateMany({ where: { draftRunId }, data: { postingId } });
    await tx.draftRun.update({ where: { id: draftRunId }, data: { postingId } });
    return postingId;
  });
}

/** Runs the loop for a run that is marked as running, storing each step as it ends and the patch as a candidate. */
export async function recordDraft(db: Database, run: DraftRun, request: DraftRequest): Promise<RecordedDraft> {
  const alive = keepAlive(() =>
    db.draftRun.updateMany({ where: { id: run.id, status: "running" }, data: { aliveAt: new Date() } }),
  );
  try {
    const cluster = await requireCluster(db, run.bugId);
    const result = await draftPatch({
      ...request,
      guidance: (await loadGuidance(db, cluster.subsystems)).map(({ markdown }) => markdown).join("\n\n") || null,
      earlierFailures: await earlierFailures(databaseOfCircle(db, cluster.circleId), cluster),
      stop: AbortSignal.any([alive.signal, ...(request.stop ? [request.stop] : [])]),
      onStep: async (step) => {
        await request.onStep?.(step);
        await saveStep(db, run, step);
      },
    });
    const postingId = result.patch && (await saveCandidate(db, run, result.patch, result.commit));
    await db.draftRun.updateMany({
      where: { id: run.id, ...(postingId ? {} : { status: "running" }) },
      data: {
        status: result.outcome,
        message: storable(result.message),
        kernelCommit: result.commit,
        finishedAt: new Date(),
      },
    });
    return { ...result, draftRunId: run.id, clusterId: cluster.id, postingId };
  } catch (error) {
    await endDraftRun(
      db,
      run.id,
      isRefusal(error) ? error.message : "An unexpected error ended it; the log has the details.",
    );
    throw error;
  } finally {
    alive.end();
  }
}
