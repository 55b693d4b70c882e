import { unique } from "@/lib/collections";
import type { Database } from "@/lib/db/client";
import type { TrainingBug } from "@/lib/encoder/training-set";
import { bugSpecimens } from "@/lib/services/reports/load-specimens";

const BUGS_AT_ONCE = 200;

/** For each bug, the bugs that stood on the other side of a "different" or a split that is still in force. */
async function toldApart(db: Database): Promise<Map<number, number[]>> {
  const decisions = await db.decision.findMany({
    where: { kind: { in: ["different", "split"] }, undoneBy: null },
    select: { bugs: { select: { bugId: true, side: true, isLead: true }, orderBy: { bugId: "asc" } } },
    orderBy: { id: "asc" },
  });
  const others = new Map<number, number[]>();
  for (const { bugs } of decisions) {
    const leads = bugs.filter(({ isLead }) => isLead);
    for (const { bugId, side } of bugs) {
      const across = leads.filter((lead) => lead.side !== side).map((lead) => lead.bugId);
      others.set(bugId, unique([...(others.get(bugId) ?? []), ...across]));
    }
  }
  return others;
}

/**
 * The installation's real bugs, grouped by cluster. A lone bug that is not fixed, and that nobody has told apart from
 * another, has no group: it may be a duplicate that has not been found yet.
 */
export async function* storedTrainingBugs(db: Database): AsyncGenerator<TrainingBug> {
  const others = await toldApart(db);
  for (let lastId: number | undefined = 0; lastId !== undefined; ) {
    const bugs: { id: number; cluster: { id: number; bugCount: number; status: string } }[] = await db.bug.findMany({
      where: { id: { gt: lastId }, isSample: false, absorbedById: null },
      select: { id: true, cluster: { select: { id: true, bugCount: true, status: true } } },
      orderBy: { id: "asc" },
      take: BUGS_AT_ONCE,
    });
    const specimens = await bugSpecimens(
      db,
      bugs.map(({ id }) => id),
    );
    for (const { id, cluster } of bugs) {
      const specimen = specimens.get(id);
      const different = (others.get(id) ?? []).map(String);
      const isKnown = cluster.bugCount > 1 || cluster.status === "fixed" || different.length > 0;
      if (specimen) yield { id: String(id), group: isKnown ? String(cluster.id) : null, different, specimen };
    }
    lastId = bugs.at(-1)?.id;
  }
}
