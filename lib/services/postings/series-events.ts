import type { Queryable } from "@/lib/db/client";
import { recordDelegations, recordSeriesEvents } from "@/lib/db/queries/record-events";

/** Records what these postings' mail, reviews and fates say, and makes Patchwork's new delegates their assignees. */
export async function recordPostingEvents(tx: Queryable, postingIds: number[]): Promise<void> {
  await recordSeriesEvents(tx, postingIds);
  for (const { postingId, toUserIds } of await recordDelegations(tx, postingIds)) {
    const posting = { series: { postings: { some: { id: postingId } } } };
    await tx.involvement.deleteMany({ where: { role: "assignee", posting } });
    await tx.involvement.createMany({ data: toUserIds.map((userId) => ({ role: "assignee", userId, postingId })) });
  }
}
