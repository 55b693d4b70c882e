import { unique } from "@/lib/collections";
import { Prisma, type Queryable } from "../client";
import { read } from "../read";

// Arrays and LATERAL keep each look-up on its index, also while an import has outrun the table statistics.
const NEIGHBOURS = Prisma.sql`
  WITH seed AS (SELECT id, title, "clusterId", "absorbedById" FROM "Bug" WHERE id = ANY(frontier)),
  fact AS (SELECT kind, "commitKeys", "dupTitle" FROM "Evidence" WHERE "bugId" = ANY(frontier))
  SELECT id FROM "Bug" WHERE "clusterId" = ANY(ARRAY(SELECT "clusterId" FROM seed))
  UNION SELECT id FROM "Bug" WHERE "absorbedById" = ANY(frontier)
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
    WHERE own."bugId" = ANY(frontier)`;

/** The given bugs and every bug that shares, or could share, a cluster with one of them. */
export async function relatedBugIds(db: Queryable, seedIds: number[]): Promise<number[]> {
  const rows = await read<{ found: number[] }>(db)`
    WITH RECURSIVE step(found, frontier) AS (
      SELECT ids, ids FROM (SELECT ${unique(seedIds)}::int[]) AS given(ids)
      UNION ALL SELECT found || fresh, fresh FROM step,
        LATERAL (SELECT ARRAY((${NEIGHBOURS}) EXCEPT SELECT unnest(found)) AS fresh OFFSET 0) AS reached
      WHERE frontier <> '{}'
    ) SELECT found FROM step WHERE frontier = '{}'`;
  return rows[0]?.found ?? [];
}
