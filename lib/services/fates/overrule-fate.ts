import { z } from "zod";
import { unique } from "@/lib/collections";
import { reserveIds } from "@/lib/db/bulk";
import type { Database } from "@/lib/db/client";
import { orNotFound, Refusal } from "@/lib/errors";
import { FATES, type Fate } from "@/lib/fates/fate";
import type { Actor } from "@/lib/services/actor";
import { idField, listField, noteField } from "@/lib/services/fields";
import { changingIdentity } from "@/lib/services/identity/refresh";
import { refreshSeriesOf } from "@/lib/services/postings/derive-series";

const MOST_AT_ONCE = 500;

const fateField = z.enum(Object.keys(FATES) as Fate[]);

export const overruleSchema = z.object({
  ids: listField(idField, MOST_AT_ONCE).describe("Series, each by the id of any of its postings."),
  fate: fateField,
  note: noteField,
});

/** `fateDecisionId` undoes them all. It is null when each had been set so already. */
export type Overruled = { fateDecisionId: number | null; count: number };

export function overruleFates(
  db: Database,
  actor: Actor,
  { ids, fate, note }: z.output<typeof overruleSchema>,
): Promise<Overruled> {
  return changingIdentity(db, async (tx) => {
    const found = await tx.posting.findMany({
      where: { id: { in: ids } },
      select: { id: true, series: { select: { latestPostingId: true } } },
    });
    const latestIds = unique(
      ids.map(
        (id) =>
          orNotFound(
            found.find((one) => one.id === id),
            `Series ${id}`,
          ).series.latestPostingId,
      ),
    );
    const standing = await tx.fateDecision.findMany({
      where: { postingId: { in: latestIds }, undoneAt: null },
      orderBy: { id: "desc" },
    });
    const postingIds = latestIds.filter((id) => {
      const last = standing.find(({ postingId }) => postingId === id);
      return last?.fate !== fate || last.note !== (note || null);
    });
    if (postingIds.length === 0) return { fateDecisionId: null, count: 0 };
    const [batch] = (await reserveIds(tx, "FateDecision", 1)) as [number];
    await tx.fateDecision.createMany({
      data: postingIds.map((postingId) => ({ postingId, fate, note: note || null, batch, actorName: actor.name })),
    });
    await refreshSeriesOf(tx, postingIds);
    return { fateDecisionId: batch, count: postingIds.length };
  });
}

/** Undoes one overruling, for all its series or only for the one that `seriesId` is in. */
export function undoOverruling(
  db: Database,
  actor: Actor,
  { id, seriesId }: { id: number; seriesId?: number },
): Promise<{ count: number }> {
  return changingIdentity(db, async (tx) => {
    const posting = seriesId ? { series: { postings: { some: { id: seriesId } } } } : undefined;
    const decisions = await tx.fateDecision.findMany({ where: { batch: id, posting } });
    const { undoneBy } = orNotFound(decisions[0], `Decision ${id}`);
    const standing = decisions.filter(({ undoneAt }) => !undoneAt);
    if (standing.length === 0) throw new Refusal("conflict", `${undoneBy} has undone this already.`);
    await tx.fateDecision.updateMany({
      where: { id: { in: standing.map((decision) => decision.id) } },
      data: { undoneBy: actor.name, undoneAt: new Date() },
    });
    await refreshSeriesOf(
      tx,
      standing.map(({ postingId }) => postingId),
    );
    return { count: standing.length };
  });
}
