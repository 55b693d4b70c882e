import { orNotFound } from "@/lib/errors";
import { byId, idField } from "@/lib/services/fields";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { answerField, answerFix, answerRival } from "@/lib/services/suggestions/answer-match";
import { bugsLikelyFixedBy, likelyFixesOf } from "@/lib/services/suggestions/likely-fixes";
import { draftRivalReply, rivalsOf } from "@/lib/services/suggestions/rivals";
import { operation } from "../operation";

export const getLikelyFixes = operation("GET /clusters/{id}/likely-fixes", {
  summary: "List the patches that may already fix a cluster",
  access: "viewer",
  input: byId,
  run: async ({ id }, { db }) => ({ items: await likelyFixesOf(db, await requireCluster(db, id)) }),
});

export const putLikelyFix = operation("PUT /clusters/{id}/likely-fixes/{postingId}", {
  summary: "Accept or reject a series as a cluster's fix",
  access: "maintainer",
  input: byId.extend({ postingId: idField, answer: answerField }),
  run: (input, { db, actor }) => answerFix(db, actor, input),
});

export const getSeriesMatches = operation("GET /series/{id}/matches", {
  summary: "List the bugs that a series may fix, and its rivals with a drafted reply",
  access: "viewer",
  input: byId,
  run: async ({ id }, { db, actor }) => {
    const posting = await db.posting.findUnique({ where: { id }, select: { seriesId: true } });
    const { seriesId } = orNotFound(posting, `Series ${id}`);
    const rivals = (await rivalsOf(db, seriesId)).map(async (rival) => ({
      ...rival,
      reply: await draftRivalReply(db, actor, rival),
    }));
    return { rivals: await Promise.all(rivals), bugs: await bugsLikelyFixedBy(db, seriesId) };
  },
});

export const putRival = operation("PUT /series/{id}/rivals/{otherId}", {
  summary: "Say whether two series are for the same bug",
  access: "maintainer",
  input: byId.extend({ otherId: idField, answer: answerField }),
  run: (input, { db, actor }) => answerRival(db, actor, input),
});
