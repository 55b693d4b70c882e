import type { Queryable } from "@/lib/db/client";
import { refreshBugs } from "./refresh";

export type Absorption = { id: number; intoId: number };

/** For two bugs that turn out to be one, as they would have been in another order of arrival. */
export async function absorbBugs(tx: Queryable, absorptions: Absorption[]): Promise<void> {
  for (const { id, intoId } of absorptions) {
    const pair = await tx.bug.findMany({ where: { id: { in: [id, intoId] }, absorbedById: null } });
    if (pair.length < 2 || pair[0]?.circleId !== pair[1]?.circleId) continue;
    const [own, to] = [{ bugId: id }, { bugId: intoId }];
    const lacking = (rows: { contentHash: string }[]): typeof own & { contentHash: { notIn: string[] } } => {
      return { ...own, contentHash: { notIn: rows.map((row) => row.contentHash) } };
    };
    const hashes = { where: to, select: { contentHash: true } };
    await tx.evidence.updateMany({ where: lacking(await tx.evidence.findMany(hashes)), data: to });
    await tx.reproducer.updateMany({ where: lacking(await tx.reproducer.findMany(hashes)), data: to });
    await tx.outsideId.updateMany({ where: own, data: to });
    await tx.report.updateMany({ where: own, data: to });
    await tx.report.updateMany({ where: { homeBugId: id }, data: { homeBugId: intoId } });
    await tx.bug.updateMany({ where: { OR: [{ id }, { absorbedById: id }] }, data: { absorbedById: intoId } });
    await refreshBugs(tx, [id, intoId]);
  }
}
