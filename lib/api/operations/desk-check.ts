import { z } from "zod";
import { GATE_NAMES } from "@/lib/desk-check/measurement";
import { REPLY_KINDS } from "@/lib/desk-check/replies";
import { thresholdChangesSchema } from "@/lib/desk-check/threshold-input";
import { draftAsEml, draftAsText } from "@/lib/mail/compose";
import { requireOwnSubmission } from "@/lib/services/candidates/add-evidence";
import { overruleGate, withdrawOverrule } from "@/lib/services/desk-check/overrule-gate";
import { previewThresholds } from "@/lib/services/desk-check/preview-thresholds";
import { priceReview } from "@/lib/services/desk-check/price-review";
import { draftDeskReply, returnToSender } from "@/lib/services/desk-check/return-to-sender";
import { showDeskCheck } from "@/lib/services/desk-check/show-desk-check";
import { listThresholds, saveThresholds } from "@/lib/services/desk-check/thresholds";
import { byId, subsystemField } from "@/lib/services/fields";
import { pageFrom, pagingFields } from "@/lib/services/paging";
import { download, operation } from "../operation";

const postingGate = byId.extend({ gate: z.enum(GATE_NAMES) });
const reply = byId.extend({
  kind: z.enum(REPLY_KINDS).default("return").describe('"resend" asks for an RFC or for smaller series.'),
});
const subsystemThresholds = z.object({
  subsystem: subsystemField,
  thresholds: thresholdChangesSchema.describe("What is left out has its default; null means never."),
});

export const getDeskCheck = operation("GET /postings/{id}/desk-check", {
  summary: "Show a posting's desk check",
  access: "viewer",
  agents: true,
  input: byId,
  run: async ({ id }, { db, actor }) => {
    await requireOwnSubmission(db, actor, id);
    return showDeskCheck(db, id);
  },
});

export const postOverrule = operation("POST /postings/{id}/overrules", {
  summary: "Overrule a gate",
  access: "maintainer",
  records: true,
  input: postingGate.extend({ reason: z.string().trim().min(1, "must say why").max(2000) }),
  run: ({ id, ...input }, { db, actor }) => overruleGate(db, actor, { postingId: id, ...input }),
});

export const deleteOverrule = operation("DELETE /postings/{id}/overrules/{gate}", {
  summary: "Let an overruled gate count again",
  access: "maintainer",
  input: postingGate,
  run: ({ id, gate }, { db, actor }) => withdrawOverrule(db, actor, { postingId: id, gate }),
});

export const getReviewPrice = operation("GET /postings/{id}/price", {
  summary: "Estimate what reviewing a posting will take",
  access: "viewer",
  input: byId,
  run: ({ id }, { db }) => priceReview(db, id),
});

export const getDeskReply = operation("GET /postings/{id}/desk-reply", {
  summary: "Download a reply to a posting's sender, without recording anything",
  access: "maintainer",
  input: reply.extend({ format: z.enum(["eml", "text"]).default("eml") }),
  run: async ({ id, kind, format }, { db, actor }) => {
    const { draft } = await draftDeskReply(db, actor, { postingId: id, kind });
    return format === "eml"
      ? download(`${kind}-${id}.eml`, "message/rfc822", draftAsEml(draft))
      : download(`${kind}-${id}.txt`, "text/plain", draftAsText(draft));
  },
});

export const postDeskReply = operation("POST /postings/{id}/desk-reply", {
  summary: "Draft a reply to a posting's sender and record the outcome",
  access: "maintainer",
  input: reply,
  run: ({ id, kind }, { db, actor }) => returnToSender(db, actor, { postingId: id, kind }),
});

export const getThresholds = operation("GET /thresholds", {
  summary: "List each subsystem's desk check thresholds",
  access: "viewer",
  input: z.object(pagingFields),
  run: async (paging, { db }) => pageFrom(await listThresholds(db), paging),
});

export const putThresholds = operation("PUT /thresholds/{subsystem}", {
  summary: "Set a subsystem's desk check thresholds",
  access: "maintainer",
  input: subsystemThresholds,
  run: (input, { db, actor }) => saveThresholds(db, actor, input),
});

export const postThresholdPreview = operation("POST /thresholds/{subsystem}/preview", {
  summary: "List the past postings that some thresholds would return",
  access: "maintainer",
  unaudited: true,
  input: subsystemThresholds.extend(pagingFields),
  run: (input, { db }) => previewThresholds(db, input),
});
