import { z } from "zod";
import { parseMoney } from "@/lib/cost/money";
import type { Queryable } from "@/lib/db/client";
import { Refusal } from "@/lib/errors";
import { type Actor, signedBy } from "@/lib/services/actor";
import { loadRates } from "@/lib/services/costs/cost-settings";
import { paidColumns } from "@/lib/services/costs/ledger-entries";
import { noteField } from "@/lib/services/fields";
import { keyField, recordTestRun, type TestRunInput } from "@/lib/services/test-runs/record-test-run";
import { type CandidateRef, requireCandidate } from "./find-candidate";

/** More than any real search for a fix reports, and few enough for the cluster page to show. */
const MAX_ROWS_FOR_A_POSTING = 500;
const tokensField = z.int().min(0).max(2_000_000_000).optional();

export const costFields = {
  model: z.string().trim().max(200).optional().describe("By default, the submission's."),
  inputTokens: tokensField,
  outputTokens: tokensField,
  cachedTokens: tokensField.describe("The part of inputTokens that was read from a cache."),
  money: z
    .union([z.string().max(40), z.number().min(0).max(1e9)])
    .optional()
    .describe("What was paid. Left out, the tokens are priced."),
  note: noteField,
  key: keyField,
};

type CostInput = z.output<z.ZodObject<typeof costFields>>;

export function checkCost(cost: CostInput, context: z.RefinementCtx): void {
  if ((cost.inputTokens ?? cost.outputTokens ?? cost.money) === undefined) {
    context.addIssue({
      code: "custom",
      path: ["money"],
      message: "is missing, and so are inputTokens and outputTokens",
    });
  }
  if ((cost.cachedTokens ?? 0) > (cost.inputTokens ?? 0)) {
    context.addIssue({ code: "custom", path: ["cachedTokens"], message: "cannot be more than inputTokens" });
  }
}

export async function requireOwnSubmission(db: Queryable, actor: Actor, postingId: number): Promise<void> {
  if (actor.role !== "agent" || (await db.submission.count({ where: { postingId, tokenId: actor.tokenId } })) > 0)
    return;
  throw new Refusal("forbidden", "An agent may do this only for the candidates that it submitted.");
}

function refuseWhenFull(count: number, what: string): void {
  if (count >= MAX_ROWS_FOR_A_POSTING)
    throw new Refusal("too_large", `A candidate holds at most ${MAX_ROWS_FOR_A_POSTING} ${what}.`);
}

/** Adds what it cost to make a candidate, as its sender reports it. */
export async function addCost(
  db: Queryable,
  actor: Actor,
  input: CandidateRef & CostInput,
): Promise<{ added: boolean }> {
  const { postingId, inputTokens, outputTokens, cachedTokens, money, note, key } = input;
  await requireCandidate(db, input);
  await requireOwnSubmission(db, actor, postingId);
  refuseWhenFull(await db.costEntry.count({ where: { postingId } }), "cost entries");
  const amount = typeof money === "number" ? money.toFixed(6) : (money ?? "");
  const { currency } = await loadRates(db);
  const entry = {
    ...({ side: "generation", activity: "writing", basis: "reported" } as const),
    ...{ postingId, inputTokens, outputTokens, cachedTokens, note, ...signedBy(actor) },
    model: input.model || (await db.submission.findUnique({ where: { postingId } }))?.model,
    ...paidColumns(parseMoney(amount, { currency, decimalMark: "." }), currency),
    importKey: key && `candidate:${postingId}:${key}`,
  };
  return { added: (await db.costEntry.createMany({ data: [entry], skipDuplicates: true })).count > 0 };
}

export async function addTestRun(
  db: Queryable,
  actor: Actor,
  input: CandidateRef & TestRunInput,
): Promise<{ added: boolean }> {
  const { id, key, ...run } = input;
  const { cluster, bugId: attachedTo } = await requireCandidate(db, input);
  await requireOwnSubmission(db, actor, run.postingId);
  const bugId = run.bugId ?? attachedTo;
  if (!cluster.bugIds.includes(bugId)) throw new Refusal("invalid_input", `Bug ${bugId} is not in cluster ${id}.`);
  refuseWhenFull(await db.testRun.count({ where: { postingId: run.postingId } }), "test runs");
  return {
    added: await recordTestRun(db, {
      ...run,
      bugId,
      runner: actor.name,
      importKey: key && `candidate:${run.postingId}:${key}`,
    }),
  };
}
