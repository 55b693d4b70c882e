import { z } from "zod";
import { byId, idField } from "@/lib/services/fields";
import { listsPaged, pageFrom, pagingFields } from "@/lib/services/paging";
import { judgeSeriesPair, partPosting, undoVersionDecision } from "@/lib/services/series/decide-versions";
import { getDiscussion, threadAsMbox } from "@/lib/services/series/get-discussion";
import { comparePostings, getPatches, patchesAsMbox } from "@/lib/services/series/get-patches";
import { requireSeries } from "@/lib/services/series/get-series";
import { attachmentSchema, attachWithCost, linkCandidate } from "@/lib/services/series/link-candidate";
import { listSeries, seriesQuerySchema, seriesSubsystems } from "@/lib/services/series/list-series";
import { download, operation } from "../operation";

export * from "./fates";
export * from "./mail-addresses";

export const getSeriesList = operation("GET /series", {
  summary: "List and search series",
  access: "viewer",
  input: seriesQuerySchema,
  run: (query, { db }) => listSeries(db, query),
});

export const getSeriesSubsystems = operation("GET /series/subsystems", {
  summary: "Count the series of each subsystem",
  access: "viewer",
  input: z.object(pagingFields),
  run: async (paging, { db }) => pageFrom(await seriesSubsystems(db), paging),
});

export const postSeries = operation("POST /series", {
  summary: "Attach a patch to a cluster as a candidate",
  access: "maintainer",
  input: attachmentSchema,
  run: (input, { db, actor }) => attachWithCost(db, actor, input),
});

export const getSeries = operation("GET /series/{id}", {
  summary: "Get a series with its versions",
  access: "viewer",
  input: byId.extend(pagingFields),
  run: async ({ id, ...paging }, { db }) =>
    listsPaged(await requireSeries(db, id), ["versions", "clusters", "decisions"], paging),
});

export const postSeriesJoin = operation("POST /series/{id}/join", {
  summary: "Join two series as versions of one",
  access: "maintainer",
  input: byId.extend({ otherId: idField }),
  run: (input, { db, actor }) => judgeSeriesPair(db, actor, { ...input, kind: "join" }),
});

export const postSeriesDifferent = operation("POST /series/{id}/different", {
  summary: "Record that two series are different work",
  access: "maintainer",
  records: true,
  input: byId.extend({ otherId: idField }),
  run: (input, { db, actor }) => judgeSeriesPair(db, actor, { ...input, kind: "part" }),
});

export const postPostingPart = operation("POST /postings/{id}/part", {
  summary: "Part a version from its series",
  access: "maintainer",
  input: byId,
  run: ({ id }, { db, actor }) => partPosting(db, actor, id),
});

export const postVersionDecisionUndo = operation("POST /version-decisions/{id}/undo", {
  summary: "Undo a join or a parting of versions",
  access: "maintainer",
  input: byId,
  run: ({ id }, { db, actor }) => undoVersionDecision(db, actor, id),
});

export const getPostingPatches = operation("GET /postings/{id}/patches", {
  summary: "Get a posting's cover letter and patches",
  access: "viewer",
  input: byId,
  run: async ({ id }, { db }) => {
    const posting = await getPatches(db, id);
    return { ...posting, patches: posting.patches.map(({ files: _parsed, ...patch }) => patch) };
  },
});

export const getPostingPatchesMbox = operation("GET /postings/{id}/patches.mbox", {
  summary: "Download a posting for git am, with the tags from its replies",
  access: "viewer",
  input: byId,
  run: ({ id }, { db }) => patchesAsMbox(db, id).then(({ name, text }) => download(name, "application/mbox", text)),
});

export const getPostingReplies = operation("GET /postings/{id}/replies", {
  summary: "List a posting's replies in thread order",
  access: "viewer",
  input: byId.extend(pagingFields),
  run: ({ id, ...paging }, { db }) => getDiscussion(db, id, paging),
});

export const getPostingThreadMbox = operation("GET /postings/{id}/thread.mbox", {
  summary: "Download a posting and its replies as they were sent",
  access: "viewer",
  input: byId,
  run: ({ id }, { db }) => threadAsMbox(db, id).then(({ name, bytes }) => download(name, "application/mbox", bytes)),
});

export const getPostingChanges = operation("GET /postings/{id}/changes", {
  summary: "Compare a posting with an earlier one",
  access: "viewer",
  input: byId.extend({ since: idField.describe("The earlier posting.") }),
  run: async ({ id, since }, { db }) => ({ patches: await comparePostings(db, since, id) }),
});

const candidateInput = byId.extend({ postingId: idField });

export const putCandidateLink = operation("PUT /clusters/{id}/candidates/{postingId}", {
  summary: "Make a series a candidate of a cluster",
  access: "maintainer",
  input: candidateInput,
  run: ({ id, postingId }, { db, actor }) => linkCandidate(db, actor, { clusterId: id, postingId, attached: true }),
});

export const deleteCandidateLink = operation("DELETE /clusters/{id}/candidates/{postingId}", {
  summary: "Detach a candidate from a cluster",
  access: "maintainer",
  input: candidateInput,
  run: ({ id, postingId }, { db, actor }) => linkCandidate(db, actor, { clusterId: id, postingId, attached: false }),
});
