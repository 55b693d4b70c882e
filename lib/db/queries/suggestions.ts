import { Prisma, type Queryable, type Suggestion } from "../client";
import { read } from "../read";

export type OpenSuggestion = Pick<
  Suggestion,
  "id" | "bugId" | "otherBugId" | "basis" | "probability" | "rankerProbability" | "sharedFix"
> & {
  clusterId: number;
  otherClusterId: number;
};

export type QueueFilter = { subsystems: string[]; leastPriority: number; skippedBy: number | null; limit: number };

const WITH_CLUSTERS = Prisma.sql`
  SELECT s.id, s."bugId", s."otherBugId", s.basis::text, s.probability, s."rankerProbability", s."sharedFix",
    a."clusterId", b."clusterId" AS "otherClusterId"
  FROM "Suggestion" s JOIN "Bug" a ON a.id = s."bugId" JOIN "Bug" b ON b.id = s."otherBugId"`;

const IN_FORCE = Prisma.sql`NOT EXISTS (SELECT FROM "Decision" undo WHERE undo."undoesId" = decision.id)`;

/** Decisions in force that keep a bug of the cluster `ours` apart from a bug of `theirs`. */
const SEPARATIONS = Prisma.sql`(
  SELECT decision.id, ours."clusterId" AS ours, theirs."clusterId" AS theirs FROM "Decision" decision
  JOIN "DecisionBug" one ON one."decisionId" = decision.id JOIN "Bug" ours ON ours.id = one."bugId"
  JOIN "DecisionBug" other ON other."decisionId" = decision.id AND other.side <> one.side JOIN "Bug" theirs ON theirs.id = other."bugId"
  WHERE decision.kind IN ('different', 'split', 'split_reports') AND ${IN_FORCE}) AS separation`;

// Nothing marks a suggestion as answered. It follows from the clusters and decisions, so an undo reopens it.
const IS_OPEN = Prisma.sql`
  a."clusterId" <> b."clusterId" AND (a."clusterId", b."clusterId") NOT IN (SELECT ours, theirs FROM ${SEPARATIONS})`;

/** Open suggestions that touch these bugs, best first. One pair of clusters may have several. */
export function openSuggestionsFor(db: Queryable, bugIds: number[]): Promise<OpenSuggestion[]> {
  return read<OpenSuggestion>(db)`
    ${WITH_CLUSTERS}
    WHERE (s."bugId" = ANY(${bugIds}::int[]) OR s."otherBugId" = ANY(${bugIds}::int[])) AND ${IS_OPEN}
    ORDER BY s.priority DESC, s.id DESC`;
}

/** Open suggestions that are worth a decision, best first: one of the two clusters is still unresolved. */
export function queuedSuggestions(db: Queryable, filter: QueueFilter): Promise<OpenSuggestion[]> {
  const { subsystems, leastPriority, skippedBy, limit } = filter;
  const inSubsystems = Prisma.sql`AND (ca.subsystems && ${subsystems}::text[] OR cb.subsystems && ${subsystems}::text[])`;
  const notSkipped = Prisma.sql`AND (least(ca.id, cb.id), greatest(ca.id, cb.id)) NOT IN (
    SELECT least(x."clusterId", y."clusterId"), greatest(x."clusterId", y."clusterId")
    FROM "SkippedPair" skip JOIN "Bug" x ON x.id = skip."bugId" JOIN "Bug" y ON y.id = skip."otherBugId"
    WHERE skip."userId" = ${skippedBy} AND skip.until > now())`;
  return read<OpenSuggestion>(db)`
    ${WITH_CLUSTERS} JOIN "Cluster" ca ON ca.id = a."clusterId" JOIN "Cluster" cb ON cb.id = b."clusterId"
    WHERE s.priority >= ${leastPriority} AND ${IS_OPEN}
      AND (ca.status IN ('open', 'fix_pending') OR cb.status IN ('open', 'fix_pending'))
      ${subsystems.length > 0 ? inSubsystems : Prisma.empty} ${skippedBy === null ? Prisma.empty : notSkipped}
    ORDER BY s.priority DESC, s.id DESC LIMIT ${limit}`;
}

export async function separatingDecisionId(db: Queryable, clusterId: number, otherId: number): Promise<number | null> {
  const rows = await db.$queryRaw<{ id: number }[]>`
    SELECT id FROM ${SEPARATIONS} WHERE ours = ${clusterId} AND theirs = ${otherId} ORDER BY id DESC LIMIT 1`;
  return rows[0]?.id ?? null;
}

/** `decision` says same or different, is in force, and was made while `s` was on offer. */
const ANSWERS_IT = Prisma.sql`
  decision.kind IN ('same', 'different') AND decision."decidedAt" >= s."createdAt" AND ${IN_FORCE}`;

/** Each pair of bugs that a decision names on opposite sides. */
const SIDES = Prisma.sql`
  "DecisionBug" one JOIN "DecisionBug" other ON other."decisionId" = one."decisionId" AND other.side <> one.side`;

/** Deletes suggestions that are about to be computed again, but not those that a decision has answered. */
export async function dropUnanswered(db: Queryable, ids: number[]): Promise<void> {
  await db.$executeRaw`
    DELETE FROM "Suggestion" s WHERE s.id = ANY(${ids}::int[]) AND NOT EXISTS (
      SELECT FROM ${SIDES} JOIN "Decision" decision ON decision.id = one."decisionId"
      WHERE one."bugId" = s."bugId" AND other."bugId" = s."otherBugId" AND ${ANSWERS_IT})`;
}

/**
 * Each decision once, with the likeliest suggestion that it answered, and that one's band, counted from 1. Decisions are
 * few beside suggestions, so OFFSET 0 makes the planner start from them.
 */
function answers(bandStarts: number[]): Prisma.Sql {
  return Prisma.sql`(
    SELECT decision.id AS "decisionId", decision."decidedAt", decision.kind = 'same' AS accepted, likeliest.*,
      width_bucket(likeliest.probability, ${bandStarts}::float8[]) AS band
    FROM "Decision" decision, LATERAL (
      SELECT s."bugId", s."otherBugId", s.probability FROM ${SIDES}, LATERAL (
        SELECT * FROM "Suggestion" WHERE ("bugId", "otherBugId", basis) = (one."bugId", other."bugId", 'ranker') OFFSET 0
      ) AS s
      WHERE one."decisionId" = decision.id AND ${ANSWERS_IT} AND NOT (SELECT "isSample" FROM "Bug" WHERE id = s."bugId")
      ORDER BY s.probability DESC LIMIT 1
    ) AS likeliest
    WHERE decision.kind IN ('same', 'different')
  ) AS answer`;
}

export type AnswerCount = { band: number; accepted: boolean; count: number; probabilitySum: number };

export function countAnswers(db: Queryable, bandStarts: number[]): Promise<AnswerCount[]> {
  return db.$queryRaw`
    SELECT band, accepted, count(*)::int AS count, sum(probability) AS "probabilitySum"
    FROM ${answers(bandStarts)} GROUP BY 1, 2`;
}

export type AnsweredSuggestion = Pick<Suggestion, "bugId" | "otherBugId" | "probability"> & {
  decisionId: number;
  decidedAt: Date;
  accepted: boolean;
  band: number;
  title: string;
  otherTitle: string;
};

/** The newest first. */
export function listAnswers(
  db: Queryable,
  bandStarts: number[],
  { band, skip, take }: { band?: number; skip: number; take: number },
): Promise<AnsweredSuggestion[]> {
  return db.$queryRaw`
    SELECT answer.*, a.title, b.title AS "otherTitle"
    FROM ${answers(bandStarts)} JOIN "Bug" a ON a.id = answer."bugId" JOIN "Bug" b ON b.id = answer."otherBugId"
    WHERE answer.band = coalesce(${band ?? null}::int, answer.band)
    ORDER BY answer."decisionId" DESC OFFSET ${skip} LIMIT ${take}`;
}
