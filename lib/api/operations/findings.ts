import { byId } from "@/lib/services/fields";
import { aiReviewFilterSchema, aiReviewReport } from "@/lib/services/findings/ai-review-report";
import {
  addFinding,
  changeFinding,
  findingChangeSchema,
  newFindingSchema,
  removeFinding,
} from "@/lib/services/findings/edit-findings";
import { evaluationCases } from "@/lib/services/findings/evaluation-cases";
import { judgeFinding, verdictSchema, withdrawVerdict } from "@/lib/services/findings/judge-finding";
import { findingQuerySchema, listFindings } from "@/lib/services/findings/list-findings";
import { download, operation } from "../operation";

export const getFindings = operation("GET /findings", {
  summary: "List findings",
  access: "viewer",
  input: findingQuerySchema,
  run: (input, { db }) => listFindings(db, input),
});

export const postFinding = operation("POST /postings/{id}/findings", {
  summary: "Add a finding",
  access: "maintainer",
  records: true,
  input: newFindingSchema,
  run: (input, { db, actor }) => addFinding(db, actor, input),
});

export const patchFinding = operation("PATCH /findings/{id}", {
  summary: "Change a finding",
  access: "maintainer",
  input: findingChangeSchema,
  run: (input, { db }) => changeFinding(db, input),
});

export const deleteFinding = operation("DELETE /findings/{id}", {
  summary: "Remove a finding",
  access: "maintainer",
  input: byId,
  run: ({ id }, { db }) => removeFinding(db, id),
});

export const postFindingVerdict = operation("POST /findings/{id}/verdicts", {
  summary: "Give a finding a verdict",
  access: "maintainer",
  records: true,
  input: verdictSchema,
  run: (input, { db, actor }) => judgeFinding(db, actor, input),
});

export const deleteFindingVerdict = operation("DELETE /finding-verdicts/{id}", {
  summary: "Withdraw a finding's verdict",
  access: "maintainer",
  input: byId,
  run: ({ id }, { db, actor }) => withdrawVerdict(db, actor, id),
});

export const getAiReview = operation("GET /ai-review", {
  summary: "Read how often each AI reviewer is right",
  access: "viewer",
  input: aiReviewFilterSchema,
  run: (input, { db }) => aiReviewReport.exact(db, input),
});

export const getEvaluationCases = operation("GET /ai-review/cases.jsonl", {
  summary: "Download debunked findings as evaluation cases",
  access: "viewer",
  input: aiReviewFilterSchema,
  run: async (input, { db }) =>
    download("debunked-findings.jsonl", "application/jsonl", await evaluationCases(db, input)),
});
