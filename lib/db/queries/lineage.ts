import { Prisma, type Queryable } from "../client";
import { read } from "../read";

/** Commits that evidence, a decision or a known fix names, and that this state of the tree was not yet asked about. */
export async function unaskedMentions(db: Queryable, treeState: string, limit: number): Promise<string[]> {
  const rows = await db.$queryRaw<{ mention: string }[]>`
    SELECT named.mention FROM (
      SELECT COALESCE("commitHash", "commitTitle") AS mention FROM "Evidence" WHERE basis IS DISTINCT FROM 'posted'
      UNION SELECT COALESCE("fixHash", "fixTitle") FROM "Cluster" WHERE status = 'fixed'
      UNION SELECT unnest(fixes) FROM "KnownCommit" JOIN "Cluster" ON mention = COALESCE("fixHash", "fixTitle")
    ) named LEFT JOIN "KnownCommit" known USING (mention)
    WHERE named.mention <> '' AND (known.mention IS NULL OR (known."firstRelease" IS NULL AND known."treeState" <> ${treeState}))
    LIMIT ${limit}`;
  return rows.map((row) => row.mention);
}

export type LaterCrash = {
  /** The fixed cluster. */
  clusterId: number;
  /** One of its own bugs, or the successor of one. */
  bugId: number;
  fixHash: string;
  kernelCommit: string | null;
  kernelVersion: string | null;
};

/** For fixes that the tree has: the latest crashes of each title that came back, and of the cluster since its fix. */
export function crashesAfterFixes(db: Queryable, clusterIds?: number[]): Promise<LaterCrash[]> {
  return read<LaterCrash>(db)`
    SELECT DISTINCT cluster.id AS "clusterId", later.id AS "bugId", fix.hash AS "fixHash", report."kernelCommit", report."kernelVersion"
    FROM "Cluster" cluster
    JOIN "KnownCommit" fix ON fix.mention = COALESCE(cluster."fixHash", cluster."fixTitle") AND fix.hash IS NOT NULL
    JOIN "Bug" own ON own."clusterId" = cluster.id
    JOIN "Bug" later ON later."baseTitle" = own."baseTitle" AND later.sequence >= own.sequence AND later."isSample" = own."isSample",
    LATERAL (
      SELECT "kernelCommit", "kernelVersion" FROM "Report"
      WHERE "bugId" = later.id AND (later."clusterId" <> cluster.id OR "seenAt" > fix."committedAt")
      ORDER BY "seenAt" DESC LIMIT 10
    ) AS report
    WHERE cluster.status = 'fixed' ${clusterIds ? Prisma.sql`AND cluster.id = ANY(${clusterIds}::int[])` : Prisma.empty}`;
}

/** Changes when anything that names a commit or a kernel may have. */
export async function lineageRevision(db: Queryable): Promise<string> {
  const [row] = await db.$queryRaw<{ revision: string }[]>`
    SELECT concat_ws(' ', (SELECT max(id) FROM "Evidence"), (SELECT max(id) FROM "Report"), (SELECT max(id) FROM "Decision")) AS revision`;
  return row?.revision ?? "";
}

export type ReportBunch = { bugId: number; reportId: number; at: Date; count: number };

/** The bugs' reports in stretches of time, each with its first report. */
export function reportBunches(db: Queryable, bugIds: number[], seconds: number): Promise<ReportBunch[]> {
  return read<ReportBunch>(db)`
    SELECT "bugId", min(id) AS "reportId", min("seenAt") AS at, count(*)::int AS count FROM "Report"
    WHERE "bugId" = ANY(${bugIds}::int[]) AND (dated OR "outsideId" = '')
    GROUP BY "bugId", floor(date_part('epoch', "seenAt") / ${seconds}::float8) ORDER BY 3`;
}
