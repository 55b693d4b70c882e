import type { Database, Queryable, VersionDecision } from "@/lib/db/client";
import { orNotFound, Refusal } from "@/lib/errors";
import { requireSameReaders } from "@/lib/services/access/circles";
import type { Actor } from "@/lib/services/actor";
import { changingIdentity, type Realm } from "@/lib/services/identity/refresh";
import { refreshSeriesOf } from "@/lib/services/postings/derive-series";
import { movePostings } from "@/lib/services/privacy/move-to-circle";

/** `seriesId` is where the posting that was decided on is now. */
export type VersionsDecided = { versionDecisionId: number; seriesId: number };

type Decided = Pick<VersionDecision, "kind" | "postingId" | "otherPostingIds"> & { undoesId?: number };

async function seriesOf(tx: Queryable, postingId: number): Promise<Realm & { postingIds: number[] }> {
  const series = await tx.series.findFirst({
    where: { postings: { some: { id: postingId } } },
    select: { isSample: true, circleId: true, postings: { select: { id: true }, orderBy: { position: "asc" } } },
  });
  const { postings, ...realm } = orNotFound(series, `Series ${postingId}`);
  return { ...realm, postingIds: postings.map(({ id }) => id) };
}

async function record(tx: Queryable, actor: Actor, decided: Decided): Promise<VersionsDecided> {
  const { id } = await tx.versionDecision.create({ data: { ...decided, actorName: actor.name } });
  await refreshSeriesOf(tx, [decided.postingId, ...decided.otherPostingIds]);
  const { seriesId } = await tx.posting.findUniqueOrThrow({
    where: { id: decided.postingId },
    select: { seriesId: true },
  });
  return { versionDecisionId: id, seriesId };
}

/** Makes two series one, or with `kind` "part" records that they are not. */
export function judgeSeriesPair(
  db: Database,
  actor: Actor,
  { id, otherId, kind }: { id: number; otherId: number; kind: "join" | "part" },
): Promise<VersionsDecided> {
  return changingIdentity(db, async (tx) => {
    const [ours, theirs] = [await seriesOf(tx, id), await seriesOf(tx, otherId)];
    if (ours.postingIds.includes(otherId)) throw new Refusal("conflict", "These are one series already.");
    if (ours.isSample !== theirs.isSample)
      throw new Refusal("invalid_input", "Sample data cannot be joined to real data.");
    if (kind === "join" && ours.circleId !== theirs.circleId) {
      await requireSameReaders(tx, [ours.circleId, theirs.circleId]);
      await movePostings(tx, theirs.postingIds, ours.circleId);
    }
    // A join names every version on both sides, so that it outranks any earlier parting among them.
    const others = kind === "join" ? [...ours.postingIds, ...theirs.postingIds] : theirs.postingIds;
    return record(tx, actor, { kind, postingId: id, otherPostingIds: others.filter((other) => other !== id) });
  });
}

/** Takes one version out of its series. */
export function partPosting(db: Database, actor: Actor, postingId: number): Promise<VersionsDecided> {
  return changingIdentity(db, async (tx) => {
    const otherPostingIds = (await seriesOf(tx, postingId)).postingIds.filter((id) => id !== postingId);
    if (otherPostingIds.length === 0) throw new Refusal("conflict", "This is the only version of its series.");
    return record(tx, actor, { kind: "part", postingId, otherPostingIds });
  });
}

export function undoVersionDecision(db: Database, actor: Actor, id: number): Promise<VersionsDecided> {
  return changingIdentity(db, async (tx) => {
    const found = await tx.versionDecision.findFirst({
      where: { id, kind: { not: "undo" } },
      include: { undoneBy: true },
    });
    const { postingId, otherPostingIds, undoneBy } = orNotFound(found, `Decision ${id}`);
    if (undoneBy) throw new Refusal("conflict", `${undoneBy.actorName} has undone this already.`);
    return record(tx, actor, { kind: "undo", postingId, otherPostingIds, undoesId: id });
  });
}
