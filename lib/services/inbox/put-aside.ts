import type { Database } from "@/lib/db/client";
import { userIdOf } from "@/lib/services/access/account";
import type { Actor } from "@/lib/services/actor";
import { requireCluster } from "@/lib/services/identity/find-cluster";

/** Hides clusters from one person's inbox for some days. With no days, they are new again at once. */
export function snoozeClusters(
  db: Database,
  actor: Actor,
  { ids, days }: { ids: number[]; days: number },
): Promise<void> {
  const userId = userIdOf(actor);
  const until = new Date(Date.now() + days * 86_400_000);
  return db.$transaction(async (tx) => {
    for (const id of ids) {
      const { bugIds, leadBugId } = await requireCluster(tx, id);
      await tx.snooze.deleteMany({ where: { userId, bugId: { in: bugIds } } });
      await tx.snooze.createMany({ data: { userId, bugId: leadBugId, until }, skipDuplicates: true });
      const own = { kind: "woke" as const, toUserIds: { has: userId } };
      await tx.event.deleteMany({ where: { ...own, bugId: { in: bugIds } } });
      await tx.event.create({
        data: { kind: "woke", bugId: leadBugId, toUserIds: [userId], at: until, newsAt: until },
      });
    }
  });
}
