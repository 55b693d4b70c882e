import type { Queryable } from "../client";

async function neighboursOf(db: Queryable, ids: number[]): Promise<number[]> {
  // Arrays and LATERAL keep each look-up on its index, also while an import has outrun the table statistics.
  const rows = await db.$queryRaw<{ id: number }[]>`
    WITH seed AS (SELECT id, title, "clusterId", "absorbedById" FROM "Bug" WHERE id = ANY(${ids}::int[])),
    fact AS (SELECT kind, "commitKeys", "dupTitle" FROM "Evidence" WHERE "bugId" = ANY(${ids}::int[]))
    SELECT id FROM "Bug" WHERE "clusterId" = ANY(ARRAY(SELECT "clusterId" FROM seed))
    UNION SELECT id FROM "Bug" WHERE "absorbedById" = ANY(${ids}::int[])
    UNION SELECT "absorbedById" FROM seed WHERE "absorbedById" IS NOT NULL
    UNION SELECT id FROM "Bug" WHERE title = ANY(ARRAY(SELECT "dupTitle" FROM fact WHERE kind = 'dup'))
    UNION SELECT "bugId" FROM "Evidence" WHERE "dupTitle" = ANY(ARRAY(SELECT title FROM seed))
    UNION SELECT sharing."bugId"
      FROM (SELECT DISTINCT unnest("commitKeys") AS key FROM fact WHERE kind = 'fix') AS keys,
      LATERAL (SELECT "bugId" FROM "Evidence" WHERE "commitKeys" @> ARRAY[keys.key] AND kind = 'fix' OFFSET 0) AS sharing
    UNION SELECT other."bugId"
      FROM "DecisionBug" own
      JOIN "Decision" decision ON decision.id = own."decisionId" AND decision.kind = 'same'
      JOIN "DecisionBug" other ON other."decisionId" = own."decisionId"
      WHERE own."bugId" = ANY(${ids}::int[])`;
  return rows.map((row) => row.id);
}

/** The given bugs and every bug that shares, or could share, a cluster with one of them. */
export async function relatedBugIds(db: Queryable, seedIds: number[]): Promise<number[]> {
  const found = new Set(seedIds);
  let frontier = [...found];
  while (frontier.length > 0) {
    frontier = (await neighboursOf(db, frontier)).filter((id) => !found.has(id));
    for (const id of frontier) found.add(id);
  }
  return [...found];
}
