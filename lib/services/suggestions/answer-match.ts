import { z } from "zod";
import type { Database, MatchAnswer, Queryable } from "@/lib/db/client";
import { orNotFound, Refusal } from "@/lib/errors";
import type { Actor } from "@/lib/services/actor";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { changingIdentity } from "@/lib/services/identity/refresh";
import { decideCandidate } from "@/lib/services/mail/attach-candidate";

export const answerField = z.enum(["accepted", "rejected", "open"]).describe("Open takes an answer back.");

async function requireSeries(db: Queryable, postingId: number): Promise<{ id: number; isSample: boolean }> {
  const where = { postings: { some: { id: postingId } } };
  return orNotFound(await db.series.findFirst({ where, select: { id: true, isSample: true } }), `Series ${postingId}`);
}

/** Accepting makes the series a candidate of the cluster. Taking that back, or rejecting it, detaches it again. */
export function answerFix(
  db: Database,
  actor: Actor,
  { id, postingId, answer }: { id: number; postingId: number; answer: MatchAnswer },
): Promise<{ changed: boolean }> {
  return changingIdentity(db, async (tx) => {
    const [cluster, series] = [await requireCluster(tx, id), await requireSeries(tx, postingId)];
    if (series.isSample !== cluster.isSample)
      throw new Refusal("invalid_input", "Sample data cannot be linked to real data.");
    const bugId = { in: cluster.bugIds };
    const last = await tx.matchDecision.findFirst({
      where: { bugId, posting: { seriesId: series.id } },
      orderBy: { id: "desc" },
    });
    const links = await tx.candidate.findMany({ where: { bugId, seriesId: series.id } });
    const isAccepted = last?.answer === "accepted" && links.length > 0;
    if (answer === "accepted" ? links.length > 0 : answer === (last?.answer ?? "open")) return { changed: false };
    if (answer === "rejected" && links.length > 0 && !isAccepted)
      throw new Refusal(
        "conflict",
        "It has become a candidate of this bug meanwhile. Detach it there if it is no fix.",
      );
    const decision = { postingId, bugId: cluster.leadBugId, actorName: actor.name };
    if (answer === "accepted") await decideCandidate(tx, { ...decision, attached: true });
    else if (isAccepted) await decideCandidate(tx, { ...decision, bugId: last.bugId as number, attached: false });
    await tx.matchDecision.create({ data: { ...decision, answer } });
    return { changed: true };
  });
}

/** Says whether two series are for the same bug. It holds for all their versions, and for every later model. */
export function answerRival(
  db: Database,
  actor: Actor,
  { id, otherId, answer }: { id: number; otherId: number; answer: MatchAnswer },
): Promise<{ changed: boolean }> {
  return changingIdentity(db, async (tx) => {
    const [ours, theirs] = [await requireSeries(tx, id), await requireSeries(tx, otherId)];
    if (ours.id === theirs.id) throw new Refusal("invalid_input", "These are versions of one series.");
    const last = await tx.matchDecision.findFirst({
      where: { posting: { seriesId: ours.id }, otherPosting: { seriesId: theirs.id } },
      orderBy: { id: "desc" },
    });
    if (answer === (last?.answer ?? "open")) return { changed: false };
    const said = { answer, actorName: actor.name };
    await tx.matchDecision.createMany({
      data: [
        { postingId: id, otherPostingId: otherId, ...said },
        { postingId: otherId, otherPostingId: id, ...said },
      ],
    });
    return { changed: true };
  });
}
