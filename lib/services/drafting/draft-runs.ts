import { type Database, type DraftStatus, Prisma, type Queryable } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import { anyId } from "@/lib/db/read";
import { type DraftLimits, type MissingSetting, missingSettings, readDraftSettings } from "@/lib/drafting/settings";
import { isRefusal, orNotFound, Refusal } from "@/lib/errors";
import { type RunnerLimits, readRunnerSettings } from "@/lib/runner/settings";
import type { Actor } from "@/lib/services/actor";
import { type CostSummary, summariseCost } from "@/lib/services/candidates/candidate-cost";
import { loadRates } from "@/lib/services/costs/cost-settings";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { type Page, type Paging, readPage } from "@/lib/services/paging";

export const ACTIVE: DraftStatus[] = ["queued", "running"];
const LATEST_RUNS: Paging = { page: 1, perPage: 10 };

/** What a page may know of the server's settings: never the key, the address or the commands. */
export type DraftingSetup =
  | { ready: true; model: string; tests: boolean; limits: DraftLimits & Omit<RunnerLimits, "runSeconds"> }
  | { ready: false; missing: MissingSetting[]; problem: string | null };

export function draftingSetup(): DraftingSetup {
  const missing = missingSettings(process.env);
  if (missing.length > 0) return { ready: false, missing, problem: null };
  try {
    const { model, runner, limits } = readDraftSettings(process.env);
    const { runs, testTimeout } = runner ?? readRunnerSettings(process.env);
    return { ready: true, model: model.model, tests: runner !== null, limits: { ...limits, runs, testTimeout } };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { ready: false, missing, problem: error.message };
  }
}

/** Queues a run on a cluster's main bug. Nothing about the run can be chosen from outside. */
export async function requestDraft(
  db: Database,
  actor: Actor,
  clusterId: number,
  { sendPrivate = false } = {},
): Promise<{ draftRunId: number }> {
  return exclusively(db, "drafting", async (tx) => {
    const { bugIds, leadBugId, isSample, circleId } = await requireCluster(tx, clusterId);
    const { model } = readDraftSettings(process.env).model;
    if (circleId !== null && !sendPrivate) {
      throw new Refusal(
        "conflict",
        `This cluster is private, and drafting sends it to ${model}. Agree to that with sendPrivate.`,
      );
    }
    if (isSample) throw new Refusal("conflict", "This crash is invented, so no tree has its code.");
    const where = { id: { in: bugIds }, primaryReportId: { not: null } };
    const reported = await tx.bug.findMany({ where, select: { id: true }, orderBy: { impact: "desc" } });
    const bug = reported.find(({ id }) => id === leadBugId) ?? reported[0];
    if (!bug) throw new Refusal("conflict", "This cluster has no crash report to draft from.");
    if (await tx.draftRun.count({ where: { bugId: { in: bugIds }, status: { in: ACTIVE } } })) {
      throw new Refusal("conflict", "A draft for this cluster is already under way.");
    }
    return { draftRunId: (await tx.draftRun.create({ data: { bugId: bug.id, model, actorName: actor.name } })).id };
  });
}

/** Ends a run that is still active. Its process notices within seconds; what it has spent stays in the ledger. */
export async function endDraftRun(db: Queryable, id: number, message: string): Promise<boolean> {
  const data = { status: "failed", message, finishedAt: new Date() } as const;
  return (await db.draftRun.updateMany({ where: { id, status: { in: ACTIVE } }, data })).count > 0;
}

export async function stopDraftRun(db: Queryable, actor: Actor, id: number): Promise<{ draftRunId: number }> {
  orNotFound(await db.draftRun.findUnique({ where: { id } }), `Drafting run ${id}`);
  if (!(await endDraftRun(db, id, `Stopped by ${actor.name}.`)))
    throw new Refusal("conflict", "This run has already ended.");
  return { draftRunId: id };
}

const WITH_STEPS = {
  costEntries: true,
  steps: {
    orderBy: { id: "asc" },
    include: { costEntry: { select: { inputTokens: true, outputTokens: true, basis: true } } },
  },
} satisfies Prisma.DraftRunInclude;

export type DraftRunView = Omit<
  Prisma.DraftRunGetPayload<{ include: typeof WITH_STEPS }>,
  "costEntries" | "aliveAt"
> & { cost: CostSummary };

/** A cluster's latest runs, newest first. */
export async function listDraftRuns(
  db: Queryable,
  bugIds: number[],
  paging = LATEST_RUNS,
): Promise<Page<DraftRunView>> {
  const drafts = Prisma.sql`SELECT id FROM "DraftRun" WHERE "bugId" = ${anyId(bugIds)}`;
  const [page, rates] = await Promise.all([readPage<{ id: number }>(db, drafts, "id DESC", paging), loadRates(db)]);
  if (page.items.length === 0) return { ...page, items: [] };
  const runs = await db.draftRun.findMany({
    where: { id: { in: page.items.map(({ id }) => id) } },
    include: WITH_STEPS,
    omit: { aliveAt: true },
    orderBy: { id: "desc" },
  });
  const items = runs.map(({ costEntries, ...run }) => ({
    ...run,
    cost: summariseCost(costEntries, "generation", rates),
  }));
  return { ...page, items };
}
