import { z } from "zod";
import type { Queryable } from "@/lib/db/client";
import type { Setting } from "@/lib/services/settings";

/** How many unreviewed candidates one agent token may have on one cluster. */
export const AGENT_LIMIT = {
  key: "candidates.agentLimit",
  schema: z.int().min(0).max(100),
  fallback: 3,
} satisfies Setting<number>;

/** Each version counts, or new versions would get round the limit. Reviewing one clears those before it too. */
export async function countUnreviewed(db: Queryable, tokenId: number, clusterId: number): Promise<number> {
  const postings = await db.posting.findMany({
    where: { series: { candidates: { some: { bug: { clusterId } } } } },
    select: {
      seriesId: true,
      position: true,
      submission: { select: { tokenId: true } },
      verdicts: { where: { withdrawnAt: null }, select: { id: true } },
      reviews: { select: { id: true } },
    },
  });
  const reviewed = postings.filter(({ verdicts, reviews }) => verdicts.length + reviews.length > 0);
  return postings.filter(
    ({ submission, seriesId, position }) =>
      submission?.tokenId === tokenId && !reviewed.some((one) => one.seriesId === seriesId && one.position >= position),
  ).length;
}
