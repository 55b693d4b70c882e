import { Prisma, type Queryable, type RevealFactor } from "../client";
import { read } from "../read";

/** As `spanInDays` in lib/lineage/reveal.ts. */
const days = (from: string, to: string): Prisma.Sql =>
  Prisma.raw(
    `CASE WHEN ${to} > ${from} - interval '1 day' THEN greatest(0, date_part('epoch', ${to} - ${from}) / 86400) END`,
  );

export const SPANS = ["toFind", "toFix", "d1", "d2"] as const;
export type Span = (typeof SPANS)[number];

/** One cluster. The spans are in days. */
export type Lifetime = Record<Span, number | null> & {
  id: number;
  factor: RevealFactor | null;
  title: string;
  isSample: boolean;
};

/** A null subsystem is the total, in which each cluster counts once. */
export type Lifetimes = {
  medians: { subsystem: string | null; span: Span; median: number; count: number }[];
  factors: { subsystem: string | null; factor: RevealFactor; count: number }[];
  /** Of the clusters that have `span`, the longest first. */
  items: Lifetime[];
  total: number;
};

export type LifetimeFilter = { subsystem?: string; since?: Date; span: Span; skip: number; take: number };

/** A bug that came without any date has its arrival as its first sighting, which is no date. */
export async function addUpLifetimes(
  db: Queryable,
  { subsystem, since, span, skip, take }: LifetimeFilter,
): Promise<Lifetimes> {
  const listed = Prisma.raw(`"${span}"`);
  const [lifetimes] = await read<Lifetimes>(db)`
    WITH chosen AS (
      SELECT id, subsystems, NULLIF("firstSeenAt", "arrivedAt") AS found,
        CASE WHEN status = 'fixed' THEN COALESCE("committedAt", "closedAt") END AS fixed
      FROM "Cluster" LEFT JOIN "KnownCommit" ON mention = COALESCE("fixHash", "fixTitle")
      -- Invented clusters never count among real ones.
      WHERE "isSample" = NOT EXISTS (SELECT FROM "Cluster" WHERE NOT "isSample")
        ${since ? Prisma.sql`AND "firstSeenAt" >= ${since}::timestamptz` : Prisma.empty}
        ${subsystem ? Prisma.sql`AND subsystems @> ARRAY[${subsystem}::text]` : Prisma.empty}
    ), member AS (
      SELECT bug.id AS "bugId", "clusterId" AS id FROM chosen JOIN "Bug" bug ON "clusterId" = chosen.id
    ), cause AS (
      SELECT DISTINCT ON (member.id) member.id, COALESCE("committedAt", "commitDate") AS caused
      FROM member JOIN "Evidence" USING ("bugId") LEFT JOIN "KnownCommit" ON mention = COALESCE("commitHash", "commitTitle")
      WHERE kind = 'cause' AND COALESCE("committedAt", "commitDate") IS NOT NULL
      ORDER BY member.id, array_position(ARRAY['fixes-tag', 'reported', 'bisection'], basis), caused
    ), reveal AS (
      SELECT DISTINCT ON (id) * FROM member JOIN "Reveal" USING ("bugId") ORDER BY id, "revealedAt"
    ), life AS (
      SELECT id, subsystems, factor, ${days("introduced", "found")} AS "toFind", ${days("found", "fixed")} AS "toFix",
        ${days("introduced", '"revealedAt"')} AS d1, ${days('"revealedAt"', "found")} AS d2
      FROM chosen LEFT JOIN cause USING (id) LEFT JOIN reveal USING (id), COALESCE("introducedAt", caused) AS introduced
    ), grouped AS NOT MATERIALIZED (
      SELECT *, unnest(NULL::text || subsystems) COLLATE "C" AS subsystem FROM life
    ) SELECT
      ARRAY(SELECT json_build_object('subsystem', subsystem, 'span', span, 'count', count(*), 'median', percentile_cont(0.5) WITHIN GROUP (ORDER BY days))
        FROM grouped, LATERAL (VALUES ('toFind', "toFind"), ('toFix', "toFix"), ('d1', d1), ('d2', d2)) AS spans(span, days)
        WHERE days IS NOT NULL GROUP BY span, subsystem) AS medians,
      ARRAY(SELECT json_build_object('subsystem', subsystem, 'factor', factor, 'count', count(*))
        FROM grouped WHERE factor IS NOT NULL GROUP BY subsystem, factor) AS factors,
      ARRAY(SELECT to_jsonb(page) - 'subsystems' || jsonb_build_object('title', title, 'isSample', "isSample")
        FROM (SELECT * FROM life WHERE ${listed} IS NOT NULL ORDER BY ${listed} DESC, id LIMIT ${take} OFFSET ${skip}) AS page
        JOIN "Cluster" USING (id) ORDER BY ${listed} DESC, id) AS items,
      (SELECT count(${listed}) FROM life) AS total`;
  return lifetimes as Lifetimes;
}
