import type { ClusterSpans } from "@/lib/lineage/lifetimes";
import { Prisma, type Queryable } from "../client";

/** As `spanInDays` in lib/lineage/reveal.ts. */
const days = (from: string, to: string): Prisma.Sql =>
  Prisma.raw(
    `CASE WHEN ${to} > ${from} - interval '1 day' THEN greatest(0, date_part('epoch', ${to} - ${from}) / 86400) END`,
  );

/** One row for each cluster. A bug that came without any date has its arrival as its first sighting, which is no date. */
const LIFETIMES = Prisma.sql`
    SELECT id, subsystems, factor, (date_part('epoch', "firstSeenAt") * 1000)::bigint AS "firstSeenAt",
      ${days("introduced", "found")} AS "toFind", ${days("found", "fixed")} AS "toFix",
      ${days("introduced", "revealed")} AS d1, ${days("revealed", "found")} AS d2
    FROM (
      SELECT cluster.id, cluster."firstSeenAt", cluster.subsystems, reveal.factor::text, reveal."revealedAt" AS revealed,
        COALESCE(reveal."introducedAt", cause.at) AS introduced,
        NULLIF(cluster."firstSeenAt", cluster."arrivedAt") AS found,
        CASE WHEN cluster.status = 'fixed' THEN COALESCE(fix."committedAt", cluster."closedAt") END AS fixed
      FROM "Cluster" cluster
      LEFT JOIN "KnownCommit" fix ON fix.mention = COALESCE(cluster."fixHash", cluster."fixTitle")
      LEFT JOIN (
        SELECT DISTINCT ON ("clusterId") "clusterId", COALESCE("committedAt", "commitDate") AS at
        FROM "Evidence" JOIN "Bug" bug ON bug.id = "bugId" LEFT JOIN "KnownCommit" ON mention = COALESCE("commitHash", "commitTitle")
        WHERE kind = 'cause' AND COALESCE("committedAt", "commitDate") IS NOT NULL
        ORDER BY "clusterId", array_position(ARRAY['fixes-tag', 'reported', 'bisection'], basis), at
      ) AS cause ON cause."clusterId" = cluster.id
      LEFT JOIN (
        SELECT DISTINCT ON ("clusterId") "clusterId", "Reveal".* FROM "Reveal" JOIN "Bug" bug ON bug.id = "bugId"
        ORDER BY "clusterId", "revealedAt"
      ) AS reveal ON reveal."clusterId" = cluster.id
      -- Invented clusters never count among real ones.
      WHERE cluster."isSample" = NOT EXISTS (SELECT FROM "Cluster" WHERE NOT "isSample")
    ) AS dates OFFSET 0`;

/** The clusters of which anything is known. They come as one JSON value, which is several times faster to read. */
export async function clusterSpans(db: Queryable): Promise<ClusterSpans[]> {
  const [row] = await db.$queryRaw<{ spans: string | null }[]>`
    SELECT json_agg(life)::text AS spans FROM (${LIFETIMES}) AS life
    WHERE num_nonnulls("toFind", "toFix", d1, d2, factor) > 0`;
  return JSON.parse(row?.spans ?? "[]");
}
