import { z } from "zod";
import { getFate } from "@/lib/services/fates/get-fate";
import { overruleFates, overruleSchema, undoOverruling } from "@/lib/services/fates/overrule-fate";
import { addTree, listTrees, moveTree, removeTree, treeSchema } from "@/lib/services/fates/trees";
import { whereIsFix } from "@/lib/services/fates/where-is-fix";
import { byId, idField } from "@/lib/services/fields";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { pageFrom, pagingFields } from "@/lib/services/paging";
import { operation } from "../operation";

export const getPostingFate = operation("GET /postings/{id}/fate", {
  summary: "Get how a posting's series ended, with the sightings of each patch",
  access: "viewer",
  input: byId,
  run: ({ id }, { db }) => getFate(db, id),
});

export const getClusterFix = operation("GET /clusters/{id}/fix", {
  summary: "Get where a cluster's fix is, from its posting to the stable branches",
  access: "viewer",
  input: byId,
  run: async ({ id }, { db }) => ({ trail: await whereIsFix(db, await requireCluster(db, id)) }),
});

export const getTrees = operation("GET /trees", {
  summary: "List the git trees that are read",
  access: "admin",
  input: z.object(pagingFields),
  run: async (paging, { db }) => pageFrom(await listTrees(db), paging),
});

export const postTree = operation("POST /trees", {
  summary: "Read a branch of a local clone",
  access: "admin",
  input: treeSchema,
  run: (tree, { db }) => addTree(db, tree),
});

export const patchTree = operation("PATCH /trees/{id}", {
  summary: "Change where a tree is, and read it now",
  access: "admin",
  input: byId.extend({ path: treeSchema.shape.path.optional(), branch: treeSchema.shape.branch.unwrap().optional() }),
  run: (input, { db }) => moveTree(db, input),
});

export const deleteTree = operation("DELETE /trees/{id}", {
  summary: "Stop reading a tree, and forget what it showed",
  access: "admin",
  input: byId,
  run: ({ id }, { db }) => removeTree(db, id),
});

export const postFateDecision = operation("POST /fate-decisions", {
  summary: "Overrule how one or more series ended",
  access: "maintainer",
  input: overruleSchema,
  run: (input, { db, actor }) => overruleFates(db, actor, input),
});

export const postFateDecisionUndo = operation("POST /fate-decisions/{id}/undo", {
  summary: "Undo an overruling of fates",
  access: "maintainer",
  input: z.object({ id: idField, seriesId: idField.optional().describe("Undo it for this series alone.") }),
  run: (input, { db, actor }) => undoOverruling(db, actor, input),
});
