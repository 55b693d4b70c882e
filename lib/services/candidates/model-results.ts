import { z } from "zod";
import { fixingPatches } from "@/lib/candidate/fixing-patches";
import { type CandidateOutcome, type ModelRecord, modelRecordOf } from "@/lib/candidate/model-record";
import { readTestRuns } from "@/lib/candidate/test-run";
import { groupBy, unique } from "@/lib/collections";
import { modelKey } from "@/lib/cost/ledger";
import { divideRounded } from "@/lib/cost/money";
import type { CostEntry, Database, Queryable } from "@/lib/db/client";
import { CANDIDATE_VERSION } from "@/lib/db/queries/data-version";
import { loadRates } from "@/lib/services/costs/cost-settings";
import { keptReport, type Recent } from "@/lib/services/kept-reports";
import { type Page, pageFrom, pagingFields } from "@/lib/services/paging";
import { loadTestRuns } from "@/lib/services/test-runs/load-test-runs";
import { type CostSummary, disclosedUse, summariseCost } from "./candidate-cost";
import { hasMerged } from "./known-fix";

/** Stands for candidates that disclose AI use without naming a model, as the kernel's Assisted-by tag does. */
const UNNAMED_MODEL = "unnamed";

export const modelQuerySchema = z.object({
  model: z.string().max(200).optional().describe("Lists only this model's candidates."),
  ...pagingFields,
});

export type ModelCandidate = CandidateOutcome & {
  model: string;
  seriesId: number;
  postingId: number;
  /** Null for a series that fixes no known crash. */
  clusterId: number | null;
  title: string;
  postedAt: Date;
};

export type ModelResult = ModelRecord & {
  model: string;
  /** Drafting runs that gave no patch. Their cost is included. */
  fruitlessRuns: number;
  generation: CostSummary;
  review: CostSummary;
  /** Null until a candidate has merged. */
  perMergedFix: { generation: CostSummary; review: CostSummary } | null;
};

export type ModelResults = {
  models: ModelResult[];
  candidates: Page<ModelCandidate>;
  currency: string;
  isSample: boolean;
};

function dividedBy(count: number, { tokens, minutes, moneyMicros, ...rest }: CostSummary): CostSummary {
  return {
    ...rest,
    tokens: tokens === null ? null : Math.round(tokens / count),
    minutes: minutes === null ? null : minutes / count,
    moneyMicros: moneyMicros === null ? null : divideRounded(moneyMicros, BigInt(count)),
  };
}

async function loadCandidates(
  db: Queryable,
  isSample: boolean,
): Promise<{ row: ModelCandidate; costs: CostEntry[] }[]> {
  const allSeries = await db.series.findMany({
    where: { isSample, aiDisclosed: true, kind: "patches" },
    orderBy: [{ lastActivityAt: "desc" }, { id: "desc" }],
    select: {
      ...{ id: true, title: true, fate: true },
      candidates: {
        select: {
          link: true,
          bug: {
            select: {
              outsideIds: { select: { id: true } },
              cluster: { select: { id: true, bugs: { select: { id: true } } } },
            },
          },
        },
      },
      postings: {
        orderBy: { position: "asc" },
        select: {
          ...{ id: true, postedAt: true, costEntries: true },
          submission: { select: { model: true } },
          patches: { select: { title: true, commitMessage: true, fate: true } },
          verdicts: { where: { withdrawnAt: null }, orderBy: { id: "desc" }, select: { verdict: true } },
        },
      },
    },
  });
  const bugIds = allSeries.flatMap(({ candidates }) =>
    candidates.flatMap(({ bug }) => bug.cluster.bugs.map(({ id }) => id)),
  );
  const tested = (await loadTestRuns(db, unique(bugIds))).flatMap((run) =>
    run.postingIds.map((postingId) => ({ postingId, run })),
  );
  const runs = groupBy(tested, ({ postingId }) => postingId);
  return allSeries.flatMap(({ id, title, fate, candidates, postings }) => {
    const bugNames = candidates.flatMap(({ bug, link }) => [
      ...bug.outsideIds.map((one) => one.id),
      ...(link ? [link] : []),
    ]);
    // A version that discloses nothing goes on from the one before, and one that names no model from the last that did.
    let model: string | undefined;
    const versions = postings.flatMap((posting) => {
      const use = disclosedUse(posting, fixingPatches(posting.patches, bugNames));
      if (use.aiDisclosed) model = modelKey(use.model ?? "") || model || UNNAMED_MODEL;
      return model ? { ...posting, model } : [];
    });
    return [...groupBy(versions, (version) => version.model).values()].map((own) => {
      const latest = own.at(-1) as (typeof versions)[number];
      const row: ModelCandidate = {
        ...{ seriesId: id, postingId: latest.id, title, postedAt: latest.postedAt, model: latest.model },
        clusterId: candidates[0]?.bug.cluster.id ?? null,
        test: readTestRuns(runs.get(latest.id)?.map(({ run }) => run) ?? []).result,
        verdict: latest.verdicts[0]?.verdict ?? null,
        merged: latest === versions.at(-1) && hasMerged(fate, fixingPatches(latest.patches, bugNames)),
      };
      return { row, costs: own.flatMap(({ costEntries }) => costEntries) };
    });
  });
}

/** How each model's candidates have fared, and what a merged fix cost with every failure paid for. */
async function load(db: Queryable): Promise<Omit<ModelResults, "candidates"> & { candidates: ModelCandidate[] }> {
  const real = { where: { isSample: false }, select: { id: true } };
  const isSample = !(await db.bug.findFirst(real)) && !(await db.series.findFirst(real));
  const [candidates, fruitless, rates] = await Promise.all([
    loadCandidates(db, isSample),
    db.draftRun.findMany({
      where: { postingId: null, status: { in: ["exhausted", "failed"] }, bug: { isSample } },
      select: { model: true, costEntries: true },
    }),
    loadRates(db),
  ]);
  const byModel = groupBy(candidates, ({ row }) => row.model);
  const runsByModel = groupBy(fruitless, ({ model }) => modelKey(model) || UNNAMED_MODEL);
  const models = unique([...byModel.keys(), ...runsByModel.keys()]).map((model): ModelResult => {
    const [own, runs] = [byModel.get(model) ?? [], runsByModel.get(model) ?? []];
    const record = modelRecordOf(own.map(({ row }) => row));
    const costs = [...own.flatMap((one) => one.costs), ...runs.flatMap(({ costEntries }) => costEntries)];
    const [generation, review] = [summariseCost(costs, "generation", rates), summariseCost(costs, "review", rates)];
    const perMergedFix = record.merged
      ? { generation: dividedBy(record.merged, generation), review: dividedBy(record.merged, review) }
      : null;
    return { model, ...record, fruitlessRuns: runs.length, generation, review, perMergedFix };
  });
  return {
    models: models.sort((a, b) => b.candidates - a.candidates || a.model.localeCompare(b.model)),
    candidates: candidates.map(({ row }) => row),
    currency: rates.currency,
    isSample,
  };
}

const allResults = keptReport("models", CANDIDATE_VERSION, load);

function listing(
  { candidates, ...rest }: Awaited<ReturnType<typeof load>>,
  { model, ...paging }: z.output<typeof modelQuerySchema>,
): ModelResults {
  const listed = model ? candidates.filter((row) => row.model === modelKey(model)) : candidates;
  return { ...rest, candidates: pageFrom(listed, paging) };
}

export async function loadModelResults(db: Database, query: z.output<typeof modelQuerySchema>): Promise<ModelResults> {
  return listing(await allResults.exact(db, null), query);
}

export async function recentModelResults(
  db: Database,
  query: z.output<typeof modelQuerySchema>,
): Promise<Recent<ModelResults>> {
  const { value, outdatedAt } = await allResults.recent(db, null);
  return { value: listing(value, query), outdatedAt };
}
