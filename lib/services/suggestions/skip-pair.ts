import type { Queryable } from "@/lib/db/client";
import { Refusal } from "@/lib/errors";
import type { Actor } from "@/lib/services/actor";
import { requireCluster } from "@/lib/services/identity/find-cluster";

export const SKIP_DAYS = 14;

/** Takes a pair out of one person's queue for a while, or puts it back. It decides nothing. */
export async function skipPair(
  db: Queryable,
  { userId }: Actor,
  { id, otherId, skipped }: { id: number; otherId: number; skipped: boolean },
): Promise<{ until: Date | null }> {
  if (userId === null) throw new Refusal("invalid_input", "Only a signed-in person has a queue to skip a pair in.");
  const [one, other] = [await requireCluster(db, id), await requireCluster(db, otherId)];
  const bugIds = { in: [...one.bugIds, ...other.bugIds] };
  await db.skippedPair.deleteMany({
    where: { userId, OR: [{ bugId: bugIds, otherBugId: bugIds }, { until: { lt: new Date() } }] },
  });
  if (!skipped) return { until: null };
  const until = new Date(Date.now() + SKIP_DAYS * 86_400_000);
  await db.skippedPair.createMany({
    data: { userId, bugId: one.id, otherBugId: other.id, until },
    skipDuplicates: true,
  });
  return { until };
}
