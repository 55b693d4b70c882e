import type { Database, Evidence } from "@/lib/db/client";
import { relatedBugIds } from "@/lib/db/queries/related-bugs";
import { anyId, read } from "@/lib/db/read";
import { type Conflict, type ConflictBug, findConflicts } from "@/lib/identity/conflicts";
import type { DecisionFacts } from "@/lib/identity/derive";
import type { ClusterRef } from "@/lib/services/identity/find-cluster";

/** Where the sources disagree with decisions about this cluster. */
export async function listConflicts(db: Database, cluster: ClusterRef): Promise<Conflict[]> {
  const decisions = await read<DecisionFacts>(db)`
    SELECT *, ARRAY(SELECT to_json(named) FROM "DecisionBug" named WHERE "decisionId" = d.id ORDER BY "bugId") AS bugs
    FROM "Decision" d WHERE id = ANY(ARRAY(SELECT "decisionId" FROM "DecisionBug" WHERE "bugId" = ${anyId(cluster.bugIds)}))
      AND NOT EXISTS (SELECT FROM "Decision" WHERE "undoesId" = d.id)`;
  if (decisions.length === 0) return [];
  const ids = anyId(await relatedBugIds(db, cluster.bugIds));
  const [bugs, evidence] = await Promise.all([
    read<ConflictBug>(db)`
      SELECT id, title, "absorbedById", "splitFromId", "clusterId" FROM "Bug"
      WHERE id = ${ids} AND "isSample" = ${cluster.isSample} ORDER BY "firstSeenAt", title, id`,
    read<Evidence>(db)`SELECT * FROM "Evidence" WHERE "bugId" = ${ids}`,
  ]);
  return findConflicts(cluster.id, bugs, evidence, decisions);
}
