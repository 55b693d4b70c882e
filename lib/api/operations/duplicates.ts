import { z } from "zod";
import { byId, flagField, idField } from "@/lib/services/fields";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { pageFrom, pagingFields } from "@/lib/services/paging";
import { compareClusters } from "@/lib/services/suggestions/compare-clusters";
import { dupMailsFor } from "@/lib/services/suggestions/dup-mails";
import { listSuggestions, queueFields, suggestionsForCluster } from "@/lib/services/suggestions/list-suggestions";
import { dismissMixedStacks, mixedStacksIn } from "@/lib/services/suggestions/mixed-stacks";
import { nearestBugs } from "@/lib/services/suggestions/nearest-bugs";
import { answeredSuggestions, answerFields, rankerRecord } from "@/lib/services/suggestions/ranker-record";
import { SKIP_DAYS, skipPair } from "@/lib/services/suggestions/skip-pair";
import { operation } from "../operation";

const pair = byId.extend({ otherId: idField });

export const getSuggestions = operation("GET /suggestions", {
  summary: "List the pairs of clusters that may be one, the likeliest first",
  access: "viewer",
  input: z.object({ ...queueFields, ...pagingFields }),
  run: (input, { db, actor }) => listSuggestions(db, actor, input),
});

export const getRankerRecord = operation("GET /suggestions/record", {
  summary: "Show how often suggestions were accepted, by probability",
  access: "viewer",
  run: async (_, { db }) => ({ bands: await rankerRecord(db) }),
});

export const getAnsweredSuggestions = operation("GET /suggestions/answered", {
  summary: "List the decisions that answered a suggestion",
  access: "viewer",
  input: z.object({ ...answerFields, ...pagingFields }),
  run: (input, { db }) => answeredSuggestions(db, input),
});

export const postNearest = operation("POST /duplicates/nearest", {
  summary: "Find the known bugs and patches nearest to a crash, a description or a diff, without storing it",
  access: "viewer",
  agents: true,
  unaudited: true,
  readingTokens: true,
  input: z.object({ text: z.string().min(1) }),
  run: ({ text }, { db }) => nearestBugs(db, text),
});

export const getClusterSuggestions = operation("GET /clusters/{id}/suggestions", {
  summary: "List a cluster's likely duplicates",
  access: "viewer",
  input: byId,
  run: async ({ id }, { db }) => suggestionsForCluster(db, await requireCluster(db, id)),
});

export const getComparison = operation("GET /clusters/{id}/compare/{otherId}", {
  summary: "Compare two clusters",
  access: "viewer",
  input: pair,
  run: ({ id, otherId }, { db }) => compareClusters(db, id, otherId),
});

export const postSkip = operation("POST /clusters/{id}/skip", {
  summary: `Take a pair out of your queue for ${SKIP_DAYS} days`,
  access: "viewer",
  unaudited: true,
  input: pair.extend({ skipped: flagField.default(true).describe("False puts it back.") }),
  run: (input, { db, actor }) => skipPair(db, actor, input),
});

export const getDupMails = operation("GET /clusters/{id}/dup-mails", {
  summary: "Draft the mails that tell syzbot about a cluster's duplicates",
  access: "viewer",
  input: byId.extend(pagingFields),
  run: async ({ id, ...paging }, { db }) => pageFrom(await dupMailsFor(db, await requireCluster(db, id)), paging),
});

export const getMixedStacks = operation("GET /clusters/{id}/mixed-stacks", {
  summary: "List a cluster's bugs whose reports have clearly different stacks",
  access: "viewer",
  input: byId.extend(pagingFields),
  run: async ({ id, ...paging }, { db }) =>
    pageFrom(await mixedStacksIn(db, (await requireCluster(db, id)).bugIds), paging),
});

export const putMixedStacks = operation("PUT /bugs/{id}/mixed-stacks", {
  summary: "Dismiss the warning about a bug's different stacks",
  access: "maintainer",
  input: byId.extend({ dismissed: flagField.describe("False shows it again.") }),
  run: async ({ id, dismissed }, { db }) => {
    await dismissMixedStacks(db, id, dismissed);
    return { dismissed };
  },
});
