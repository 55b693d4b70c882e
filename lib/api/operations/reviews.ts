import { z } from "zod";
import { orNotFound } from "@/lib/errors";
import { byId, idField, subsystemField } from "@/lib/services/fields";
import {
  findGuidance,
  guidancePrompt,
  guidanceSchema,
  guidanceVersions,
  listGuidance,
  saveGuidance,
} from "@/lib/services/guidance/guidance";
import { listsPaged, pageFrom, pagingFields } from "@/lib/services/paging";
import { listReviews, recordReview, reviewSchema, withdrawReview } from "@/lib/services/reviews/record-review";
import { commentSchema, draftComments, saveComment } from "@/lib/services/reviews/review-comments";
import { draftReviewReplies } from "@/lib/services/reviews/review-replies";
import { download, operation } from "../operation";

export * from "./costs";
export * from "./findings";

const guidanceAddress = z.object({ subsystem: subsystemField, version: idField.optional() });

export const getReviews = operation("GET /postings/{id}/reviews", {
  summary: "List a posting's reviews",
  access: "viewer",
  input: byId.extend(pagingFields),
  run: async ({ id, ...paging }, { db }) => listsPaged(await listReviews(db, id), ["reviews"], paging),
});

export const postReview = operation("POST /postings/{id}/reviews", {
  summary: "Record a review",
  access: "maintainer",
  records: true,
  input: reviewSchema,
  run: (input, { db, actor }) => recordReview(db, actor, input),
});

export const getComments = operation("GET /postings/{id}/comments", {
  summary: "Read your draft comments on a posting",
  access: "maintainer",
  input: byId,
  run: async ({ id }, { db, actor }) => {
    orNotFound(await db.posting.findUnique({ where: { id }, select: { id: true } }), "That posting");
    return { comments: await draftComments(db, actor, id) };
  },
});

export const putComment = operation("PUT /postings/{id}/comments", {
  summary: "Draft a comment on a line",
  access: "maintainer",
  unaudited: true,
  input: commentSchema,
  run: (input, { db, actor }) => saveComment(db, actor, input),
});

export const getReviewReplies = operation("GET /reviews/{id}/replies", {
  summary: "Draft a review's replies",
  access: "viewer",
  input: byId,
  run: ({ id }, { db }) => draftReviewReplies(db, id),
});

export const deleteReview = operation("DELETE /reviews/{id}", {
  summary: "Withdraw a review",
  access: "maintainer",
  input: byId,
  run: ({ id }, { db, actor }) => withdrawReview(db, actor, id),
});

export const getAllGuidance = operation("GET /guidance", {
  summary: "List the subsystems that have review guidance",
  access: "viewer",
  input: z.object(pagingFields),
  run: async (paging, { db }) => pageFrom(await listGuidance(db), paging),
});

export const getGuidance = operation("GET /guidance/{subsystem}", {
  summary: "Read a subsystem's review guidance",
  access: "viewer",
  input: guidanceAddress.extend(pagingFields),
  run: async ({ subsystem, version, ...paging }, { db }) => {
    const guidance = orNotFound(await findGuidance(db, subsystem, version), "That guidance");
    return listsPaged({ ...guidance, versions: await guidanceVersions(db, subsystem) }, ["versions"], paging);
  },
});

export const getGuidancePrompt = operation("GET /guidance/{subsystem}/prompt.md", {
  summary: "Download review guidance as a Markdown prompt",
  access: "viewer",
  input: guidanceAddress,
  run: async ({ subsystem, version }, { db }) =>
    download(`${subsystem}.md`, "text/markdown", await guidancePrompt(db, subsystem, version)),
});

export const putGuidance = operation("PUT /guidance/{subsystem}", {
  summary: "Save a new version of review guidance",
  access: "maintainer",
  input: guidanceSchema,
  run: (input, { db, actor }) => saveGuidance(db, actor, input),
});
