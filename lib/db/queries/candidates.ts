import { TURNED_DOWN_STATES } from "@/lib/series/state";
import type { Queryable } from "../client";

/** Titles are indexed, and an index entry has a limited size. */
const MAX_TITLE_LENGTH = 300;

type CandidateLink = { seriesId: number; bugId: number; actorName: string | null; createdAt: Date; attached: boolean };

type LiveCandidate = {
  bugId: number;
  rootMessageId: string;
  postedAt: Date;
  commitTitle: string;
  commitHash: string | null;
  isOnePatch: boolean;
  merged: boolean;
  mergedAt: Date | null;
};

/** For each series and bug, the latest decision to attach or detach it, else its naming of the bug. */
export function candidateLinks(db: Queryable, seriesIds: number[]): Promise<CandidateLink[]> {
  return db.$queryRaw`
    SELECT DISTINCT ON ("seriesId", "bugId") "seriesId", "bugId", "actorName", "createdAt", attached FROM (
      SELECT p."seriesId", d."bugId", d."actorName", d."decidedAt" AS "createdAt", d.attached, d.id AS decision
      FROM "Posting" p JOIN "CandidateDecision" d ON d."postingId" = p.id WHERE p."seriesId" = ANY(${seriesIds}::int[])
      UNION ALL
      SELECT p."seriesId", o."bugId", NULL, p."postedAt", true, 0
      FROM "Posting" p JOIN "OutsideId" o ON o.id = ANY(p."syzbotIds") WHERE p."seriesId" = ANY(${seriesIds}::int[])
    ) links ORDER BY "seriesId", "bugId", decision DESC, "createdAt"`;
}

/**
 * Candidates that may still merge, or have, each by the patch that is its fix: one that names the bug, or the only
 * one. Where none can be told, the fix is the whole series.
 */
export function liveCandidates(db: Queryable, bugIds: number[]): Promise<LiveCandidate[]> {
  return db.$queryRaw`
    SELECT c."bugId", p."rootMessageId", p."postedAt", left(COALESCE(fix.title, p.title), ${MAX_TITLE_LENGTH}::int) AS "commitTitle",
      fix."commitHash", fix.id IS NOT NULL AS "isOnePatch", COALESCE(fix.fate, s.fate) = 'merged' AS merged, COALESCE(fix."fateAt", s."fateAt") AS "mergedAt"
    FROM "Candidate" c JOIN "Series" s ON s.id = c."seriesId" JOIN "Posting" p ON p.id = s."latestPostingId"
    LEFT JOIN LATERAL (
      SELECT patch.* FROM "Posting" version JOIN "Patch" patch ON patch."postingId" = version.id
      WHERE version."seriesId" = s.id AND (patch.fate = 'merged' OR version.id = p.id) AND (version."patchCount" = 1 OR EXISTS (
        SELECT FROM "OutsideId" o WHERE o."bugId" = c."bugId" AND strpos(patch."commitMessage", o.id) > 0))
      ORDER BY patch.fate = 'merged' DESC, version.position DESC, patch.number LIMIT 1) fix ON true
    WHERE c."bugId" = ANY(${bugIds}::int[]) AND (COALESCE(fix.fate, s.fate) = 'merged'
      OR (COALESCE(fix.fate, s.fate) <> 'not_merged' AND s.state::text <> ALL(${TURNED_DOWN_STATES}::text[])))`;
}
