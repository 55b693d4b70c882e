import type { Database } from "@/lib/db/client";

/** What a half-done import or decision would leave behind. Empty when the database is whole. */
export async function inconsistencies(db: Database): Promise<string[]> {
  const rows = await db.$queryRaw<{ problem: string }[]>`
    SELECT 'cluster ' || id || ' miscounts its reports' AS problem FROM "Cluster" cluster
    WHERE "reportCount" <> (SELECT count(*) FROM "Report" JOIN "Bug" bug ON bug.id = "bugId" WHERE bug."clusterId" = cluster.id)
    UNION ALL SELECT 'cluster ' || id || ' miscounts its bugs' FROM "Cluster" cluster
    WHERE "bugCount" <> (SELECT count(*) FROM "Bug" WHERE "clusterId" = cluster.id AND "absorbedById" IS NULL)
    UNION ALL SELECT 'log ' || id || ' has no report' FROM "Log" log WHERE NOT EXISTS (SELECT FROM "Report" WHERE "logId" = log.id)
    UNION ALL SELECT 'decision ' || id || ' names no bug' FROM "Decision" decision
    WHERE NOT EXISTS (SELECT FROM "DecisionBug" WHERE "decisionId" = decision.id)`;
  return rows.map((row) => row.problem);
}
