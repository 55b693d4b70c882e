import { Prisma, type Queryable, type RevealFactor } from "../client";

export const SPANS = ["toFind", "toFix", "d1", "d2"] as const;
export type Span = (typeof SPANS)[number];

export type LifetimeFilter = { subsystem?: string; since?: Date };

export type Lifetime = Record<Span, number | null> & {
  id: number;
  title: string;
  isSample: boolean;
  factor: RevealFactor | null;
};

export type SpanSummary = { subsystem: string | null; span: Span; median: number; count: number };

/** As `daysBetween` in lib/lineage/reveal.ts. */
const days = (from: string, to: string): Prisma.Sql =>
  Prisma.raw(
    `CASE WHEN ${to} > ${from} - interval '1 day' THEN greatest(0, extract(epoch FROM ${to} - ${from})::float8 / 86400) END`,
  );

/** One row for each cluster. A bug that came without any date has its arrival as its first sighting, which is no date. */
function lifetimes({ subsystem, since }: LifetimeFilter): Prisma.Sql {
  return Prisma.sql`
    SELECT id, title, "isSample", subsystems, factor,
      ${days("introduced", "found")} AS "toFind", ${days("found", "fixed")} AS "toFix",
      ${days("introduced", "revealed")} AS d1, ${days("revealed", "found")} AS d2
    FROM (
      SELECT cluster.id, cluster.title, cluster."isSample", cluster.subsystems, reveal.factor::text, reveal."revealedAt" AS revealed,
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
      WHERE cluster."firstSeenAt" >= ${since ?? new Date(0)}
        ${subsystem ? Prisma.sql`AND cluster.subsystems @> ARRAY[${subsystem}]::text[]` : Prisma.empty}
        -- Invented clusters never count among real ones.
        AND cluster."isSample" = NOT EXISTS (SELECT FROM "Cluster" WHERE NOT "isSample")
    ) AS dates`;
}

/** Medians by subsystem; and, with a null subsystem, over all clusters, each counted once. */
export function spanSummaries(db: Queryable, filter: LifetimeFilter): Promise<SpanSummary[]> {
  return db.$queryRaw`
    SELECT subsystem, span, percentile_cont(0.5) WITHIN GROUP (ORDER BY days) AS median, count(*)::int AS count
    FROM (${lifetimes(filter)} OFFSET 0) AS life,
      LATERAL (VALUES ('toFind', "toFind"), ('toFix', "toFix"), ('d1', d1), ('d2', d2)) AS spans(span, days),
      unnest(array_append(subsystems, NULL)) AS subsystem
    WHERE days IS NOT NULL GROUP BY 1, 2`;
}

export function factorCounts(
  db: Queryable,
  filter: LifetimeFilter,
): Promise<{ subsystem: string | null; factor: RevealFactor; count: number }[]> {
  return db.$queryRaw`
    SELECT subsystem, factor, count(*)::int AS count
    FROM (${lifetimes(filter)}) AS life, unnest(array_append(subsystems, NULL)) AS subsystem
    WHERE factor IS NOT NULL GROUP BY 1, 2`;
}

/** The clusters for which one span is known, the longest first. */
export function lifetimeRows(
  db: Queryable,
  filter: LifetimeFilter,
  span: Span,
  slice: { skip: number; take: number },
): Promise<Lifetime[]> {
  const column = Prisma.raw(`"${SPANS.find((name) => name === span)}"`);
  return db.$queryRaw`
    SELECT id, title, "isSample", factor, "toFind", "toFix", d1, d2 FROM (${lifetimes(filter)}) AS life
    WHERE ${column} IS NOT NULL ORDER BY ${column} DESC, id LIMIT ${slice.take} OFFSET ${slice.skip}`;
}
