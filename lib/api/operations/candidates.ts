import { z } from "zod";
import { addCost, addTestRun, checkCost, costFields } from "@/lib/services/candidates/add-evidence";
import { AGENT_LIMIT } from "@/lib/services/candidates/agent-limit";
import { loadClusterContext } from "@/lib/services/candidates/cluster-context";
import { draftTestRequest, exportPatchFile } from "@/lib/services/candidates/export-candidate";
import { judgeCandidate, verdictFields, withdrawVerdict } from "@/lib/services/candidates/judge-candidate";
import { listCandidates } from "@/lib/services/candidates/list-candidates";
import { loadModelResults, modelQuerySchema } from "@/lib/services/candidates/model-results";
import { submissionSchema, submitCandidate } from "@/lib/services/candidates/submit-candidate";
import { draftingSetup, listDraftRuns, requestDraft, stopDraftRun } from "@/lib/services/drafting/draft-runs";
import { byId, flagField, idField } from "@/lib/services/fields";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { GROWING_LINEAGE_LISTS } from "@/lib/services/lineage/cluster-lineage";
import { listsPaged, pagingFields } from "@/lib/services/paging";
import { readSetting, writeSetting } from "@/lib/services/settings";
import { checkTestRun, testRunFields } from "@/lib/services/test-runs/record-test-run";
import { loadTestRunLog } from "@/lib/services/test-runs/test-run-log";
import { download, operation } from "../operation";

const candidate = byId.extend({ postingId: idField });

export const getClusterContext = operation("GET /clusters/{id}/context", {
  summary: "Fetch all that is needed to work on a cluster",
  access: "viewer",
  agents: true,
  input: byId.extend(pagingFields),
  run: async ({ id, ...paging }, { db, actor }) => {
    const context = await loadClusterContext(db, actor, id);
    const lineage = listsPaged(context.lineage, GROWING_LINEAGE_LISTS, paging);
    return listsPaged({ ...context, lineage }, ["bugs", "candidates", "testRuns"], paging);
  },
});

export const getCandidates = operation("GET /clusters/{id}/candidates", {
  summary: "List a cluster's candidates with their evidence",
  access: "viewer",
  input: byId.extend(pagingFields),
  run: async ({ id, ...paging }, { db }) => {
    const { outlines, ...found } = await listCandidates(db, await requireCluster(db, id), paging);
    const reply = listsPaged(found, ["testRuns"], paging);
    return { ...reply, totals: { candidates: outlines.length, ...reply.totals } };
  },
});

export const postCandidate = operation("POST /clusters/{id}/candidates", {
  summary: "Submit a candidate",
  access: "maintainer",
  agents: true,
  input: submissionSchema,
  run: (input, { db, actor }) => submitCandidate(db, actor, input),
});

export const postCandidateCost = operation("POST /clusters/{id}/candidates/{postingId}/costs", {
  summary: "Report what a candidate cost to make",
  access: "maintainer",
  agents: true,
  input: candidate.extend(costFields).superRefine(checkCost),
  run: (input, { db, actor }) => addCost(db, actor, input),
});

export const postTestRun = operation("POST /clusters/{id}/candidates/{postingId}/test-runs", {
  summary: "Report a test run of a candidate",
  access: "maintainer",
  agents: true,
  input: candidate.extend(testRunFields).superRefine(checkTestRun),
  run: (input, { db, actor }) => addTestRun(db, actor, input),
});

export const getTestRunLog = operation("GET /test-runs/{id}/log", {
  summary: "Download a test run's log",
  access: "viewer",
  input: byId,
  run: async ({ id }, { db }) => download(`test-run-${id}.log`, "text/plain", await loadTestRunLog(db, id)),
});

export const postCandidateVerdict = operation("POST /clusters/{id}/candidates/{postingId}/verdicts", {
  summary: "Judge a candidate",
  access: "maintainer",
  records: true,
  input: candidate.extend(verdictFields),
  run: (input, { db, actor }) => judgeCandidate(db, actor, input),
});

export const deleteCandidateVerdict = operation("DELETE /candidate-verdicts/{id}", {
  summary: "Withdraw a verdict on a candidate",
  access: "maintainer",
  input: byId,
  run: ({ id }, { db, actor }) => withdrawVerdict(db, actor, id),
});

export const getCandidatePatch = operation("GET /clusters/{id}/candidates/{postingId}/patch", {
  summary: "Download a candidate for git am",
  access: "viewer",
  input: candidate,
  run: async (input, { db }) => {
    const { fileName, text } = await exportPatchFile(db, input);
    return download(fileName, "text/x-patch", text);
  },
});

export const getSyzTestMail = operation("GET /clusters/{id}/candidates/{postingId}/syz-test", {
  summary: "Draft the #syz test mail for a candidate",
  access: "viewer",
  input: candidate.extend({ bugId: idField.optional() }),
  run: (input, { db }) => draftTestRequest(db, input),
});

export const getModels = operation("GET /models", {
  summary: "Compare the candidates of each model",
  access: "viewer",
  input: modelQuerySchema,
  run: (input, { db }) => loadModelResults(db, input),
});

export const getAgentLimit = operation("GET /settings/agent-limit", {
  summary: "Read how many unreviewed candidates an agent may have on a cluster",
  access: "admin",
  run: async (_, { db }) => ({ limit: await readSetting(db, AGENT_LIMIT) }),
});

export const putAgentLimit = operation("PUT /settings/agent-limit", {
  summary: "Set how many unreviewed candidates an agent may have on a cluster",
  access: "admin",
  input: z.object({ limit: AGENT_LIMIT.schema }),
  run: async ({ limit }, { db }) => {
    await writeSetting(db, AGENT_LIMIT, limit);
    return { limit };
  },
});

export const getDrafting = operation("GET /drafting", {
  summary: "See whether drafting is set up, and with what model and limits",
  access: "maintainer",
  run: async () => draftingSetup(),
});

export const getDraftRuns = operation("GET /clusters/{id}/drafts", {
  summary: "List a cluster's drafting runs with their steps",
  access: "viewer",
  input: byId.extend(pagingFields),
  run: async ({ id, ...paging }, { db }) => listDraftRuns(db, (await requireCluster(db, id)).bugIds, paging),
});

export const postDraftRun = operation("POST /clusters/{id}/drafts", {
  summary: "Draft a fix with the configured model",
  access: "maintainer",
  input: byId.extend({
    sendPrivate: flagField.default(false).describe("Agree to send a private cluster to the model."),
  }),
  run: ({ id, sendPrivate }, { db, actor }) => requestDraft(db, actor, id, { sendPrivate }),
});

export const postDraftRunStop = operation("POST /drafts/{id}/stop", {
  summary: "Stop a drafting run",
  access: "maintainer",
  input: byId,
  run: ({ id }, { db, actor }) => stopDraftRun(db, actor, id),
});
