import { Prisma, type Queryable } from "../client";
import { read } from "../read";

export type OpenFixSuggestion = {
  bugId: number;
  clusterId: number;
  patchId: number;
  seriesId: number;
  probability: number;
  createdAt: Date;
};

export type FixFilter = { bugIds?: number[]; seriesId?: number; since?: Date; leastProbability: number; limit: number };

/** The series that hold this change: its own, and those that repost, pull or backport it. */
const CARRIERS = Prisma.sql`
  SELECT DISTINCT held."seriesId" FROM "Patch" copy JOIN "Posting" held ON held.id = copy."postingId"
  WHERE copy."titleKey" = patch."titleKey" AND copy."authorKey" = patch."authorKey"
    AND (copy.id = patch.id OR copy.paths && patch.paths)`;

/** The last word on a series and a cluster. Detaching a candidate rejects it too. */
const LAST_ANSWER = Prisma.sql`
  SELECT said.answer FROM (
    SELECT "postingId", "bugId", answer::text, "decidedAt", id FROM "MatchDecision"
    UNION ALL SELECT "postingId", "bugId", 'rejected', "decidedAt", 0 FROM "CandidateDecision" WHERE NOT attached
  ) AS said JOIN "Posting" version ON version.id = said."postingId" JOIN "Bug" member ON member.id = said."bugId"
  WHERE version."seriesId" = carrier."seriesId" AND member."clusterId" = bug."clusterId"
  ORDER BY said."decidedAt" DESC, said.id DESC LIMIT 1`;

/**
 * Patches that may fix a cluster, the likeliest first. Nobody has rejected them, and neither they nor a repost of them
 * is its candidate yet. One change may come once for each of its versions, reposts and backports.
 */
export function openFixSuggestions(db: Queryable, filter: FixFilter): Promise<OpenFixSuggestion[]> {
  const { bugIds, seriesId, since, leastProbability, limit } = filter;
  return read<OpenFixSuggestion>(db)`
    SELECT s."bugId", bug."clusterId", s."patchId", posting."seriesId", s.probability, s."createdAt"
    FROM "FixSuggestion" s JOIN "Bug" bug ON bug.id = s."bugId"
    JOIN "Patch" patch ON patch.id = s."patchId" JOIN "Posting" posting ON posting.id = patch."postingId"
    WHERE s.probability >= ${leastProbability}
      ${bugIds ? Prisma.sql`AND s."bugId" = ANY(${bugIds}::int[])` : Prisma.empty}
      ${seriesId ? Prisma.sql`AND posting."seriesId" = ${seriesId}` : Prisma.empty}
      ${since ? Prisma.sql`AND s."createdAt" > ${since}` : Prisma.empty}
      AND NOT EXISTS (
        SELECT FROM (${CARRIERS}) AS carrier WHERE (${LAST_ANSWER}) = 'rejected' OR EXISTS (
          SELECT FROM "Candidate" candidate JOIN "Bug" member ON member.id = candidate."bugId"
          WHERE candidate."seriesId" = carrier."seriesId" AND member."clusterId" = bug."clusterId"))
    ORDER BY s.probability DESC, s."patchId" DESC LIMIT ${limit}`;
}
