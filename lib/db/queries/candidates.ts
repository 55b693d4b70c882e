import { TURNED_DOWN_STATES } from "@/lib/series/state";
import type { Queryable } from "../client";

/** Titles are indexed, and an index entry has a limited size. */
const MAX_TITLE_LENGTH = 300;

type CandidateLink = { seriesId: number; bugId: number; actorName: string | null; createdAt: Date; attached: boolean };

type LiveCandidate = { bugId: number; state: string; rootMessageId: string; postedAt: Date; commitTitle: string };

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

/** Candidates that are not turned down and that all of their bug's readers may see, each with the title that its commit would have. */
export function liveCandidates(db: Queryable, bugIds: number[]): Promise<LiveCandidate[]> {
  return db.$queryRaw`
    SELECT c."bugId", s.state::text, p."rootMessageId", p."postedAt", left(COALESCE(
      (SELECT title FROM "Patch" WHERE "postingId" = p.id AND (p."patchCount" = 1 OR EXISTS (
        SELECT FROM "OutsideId" o WHERE o."bugId" = c."bugId" AND strpos("commitMessage", o.id) > 0)) ORDER BY number LIMIT 1),
      p.title), ${MAX_TITLE_LENGTH}::int) AS "commitTitle"
    FROM "Candidate" c JOIN "Series" s ON s.id = c."seriesId" JOIN "Posting" p ON p.id = s."latestPostingId"
    WHERE c."bugId" = ANY(${bugIds}::int[]) AND s.state::text <> ALL(${TURNED_DOWN_STATES}::text[])
      AND (s."circleId" IS NULL OR s."circleId" = (SELECT "circleId" FROM "Bug" WHERE id = c."bugId"))`;
}
