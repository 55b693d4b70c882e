import { Prisma, type Queryable } from "../client";

/** Something that a person did, and the bug or posting that it hangs on. */
export type Work = {
  table: string;
  /** The same for each row of one piece of work. */
  key: string;
  actorName: string;
  userId: number | null;
  bugId: number | null;
  postingId: number | null;
};

export type Doomed = { bugIds: number[]; postingIds: number[]; reportIds: number[]; messageIds: number[] };

const columnsOf = (table: Prisma.ModelName): string[] => Object.keys(Prisma[`${table}ScalarFieldEnum`]);

/** Found by their columns, so that a table added later cannot be deleted from unasked. Candidates are derived. */
const SIGNED_TABLES = Object.values(Prisma.ModelName).filter((table) => {
  const columns = columnsOf(table);
  const hangs = columns.includes("bugId") || columns.includes("postingId");
  return table !== "Candidate" && hangs && columns.includes("actorName");
});

function signedRows(table: Prisma.ModelName, { bugIds, postingIds }: Doomed): Prisma.Sql {
  const column = (name: string): Prisma.Sql => Prisma.raw(columnsOf(table).includes(name) ? `"${name}"` : "NULL::int");
  return Prisma.sql`
    SELECT ${table}::text, ctid::text, "actorName", ${column("userId")}, ${column("bugId")}, ${column("postingId")}
    FROM ${Prisma.raw(`"${table}"`)}
    WHERE "actorName" IS NOT NULL
      AND (${column("bugId")} = ANY(${bugIds}::int[]) OR ${column("postingId")} = ANY(${postingIds}::int[]))`;
}

/** All that people did which would go with these rows. */
export function workOn(db: Queryable, doomed: Doomed): Promise<Work[]> {
  const { bugIds, postingIds, reportIds, messageIds } = doomed;
  return db.$queryRaw`
    SELECT * FROM (
      SELECT 'Decision', decision.id::text, "actorName", "userId", named."bugId", NULL::int
      FROM "Decision" decision JOIN (
        SELECT "decisionId", "bugId" FROM "DecisionBug" WHERE "bugId" = ANY(${bugIds}::int[])
        UNION SELECT "decisionId", "bugId" FROM "DecisionReport" JOIN "Report" ON id = "reportId" WHERE id = ANY(${reportIds}::int[])
      ) AS named ON named."decisionId" = decision.id
      UNION ALL SELECT 'Finding', id::text, "authorName", NULL, NULL, "postingId" FROM "Finding"
      WHERE "importKey" IS NULL AND ("postingId" = ANY(${postingIds}::int[]) OR "messageId" = ANY(${messageIds}::int[]))
      UNION ALL SELECT 'FindingVerdict', verdict.id::text, "actorName", "userId", NULL, "postingId"
      FROM "FindingVerdict" verdict JOIN "Finding" finding ON finding.id = "findingId"
      WHERE "postingId" = ANY(${postingIds}::int[]) OR "messageId" = ANY(${messageIds}::int[])
      UNION ALL SELECT 'TestRun', id::text, runner, NULL, "bugId", "postingId" FROM "TestRun"
      WHERE runner <> 'syzbot' AND ("bugId" = ANY(${bugIds}::int[]) OR "postingId" = ANY(${postingIds}::int[]))
      UNION ALL ${Prisma.join(
        SIGNED_TABLES.map((table) => signedRows(table, doomed)),
        " UNION ALL ",
      )}
    ) AS work("table", key, "actorName", "userId", "bugId", "postingId")`;
}
