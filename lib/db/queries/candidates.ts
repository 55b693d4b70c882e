import { TURNED_DOWN_STATES } from "@/lib/series/state";
import { type Candidate, Prisma, type Queryable } from "../client";
import { bugsLinkedBy } from "./report-links";

/** Titles are indexed, and an index entry has a limited size. */
const MAX_TITLE_LENGTH = 300;

type CandidateLink = Omit<Candidate, "id"> & { attached: boolean };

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

/**
 * For each series and bug, the latest decision to attach or detach it, else its naming of the bug: by syzbot's id, by a
 * link to its report, a reply to that or a ticket, or by being sent in its thread.
 */
export function candidateLinks(db: Queryable, seriesIds: number[]): Promise<CandidateLink[]> {
  return db.$queryRaw`
    WITH p AS (SELECT id, "seriesId", "postedAt", "syzbotIds", links, "circleId", "rootMessageId" FROM "Posting" WHERE "seriesId" = ANY(${seriesIds}::int[]))
    SELECT DISTINCT ON ("seriesId", "bugId") "seriesId", "bugId", "actorName", "createdAt", attached,
      min(link) OVER (PARTITION BY "seriesId", "bugId") AS link
    FROM (
      SELECT p."seriesId", d."bugId", d."actorName", d."decidedAt" AS "createdAt", d.attached, d.id AS decision, NULL AS link
      FROM p JOIN "CandidateDecision" d ON d."postingId" = p.id
      UNION ALL
      SELECT p."seriesId", o."bugId", NULL, p."postedAt", true, 0, NULL FROM p JOIN "OutsideId" o ON o.id = ANY(p."syzbotIds")
      UNION ALL
      SELECT p."seriesId", named."bugId", NULL, p."postedAt", true, 0, way.link FROM p, LATERAL (
        SELECT link, link || COALESCE((SELECT m."references" FROM "Message" m WHERE m."messageId" = link AND m."postingId" IS NULL
          AND (m."circleId" IS NULL OR m."circleId" = p."circleId")), '{}') AS keys FROM unnest(p.links) AS link
        UNION ALL
        SELECT NULL, m."references" || ARRAY(SELECT "messageId" FROM "Patch" WHERE "postingId" = p.id) || m."messageId"
        FROM "Message" m WHERE m."messageId" = p."rootMessageId"
      ) way, LATERAL (${bugsLinkedBy(Prisma.sql`way.keys`)}) named
    ) links ORDER BY "seriesId", "bugId", decision DESC, "createdAt"`;
}

/**
 * Candidates that may still merge, or have, each by the patch that is its fix: one that names the bug, or the only
 * one. Where none can be told, the fix is the whole series. A private series says nothing to a bug of other readers.
 */
export function liveCandidates(db: Queryable, bugIds: number[]): Promise<LiveCandidate[]> {
  return db.$queryRaw`
    SELECT c."bugId", p."rootMessageId", p."postedAt", left(COALESCE(fix.title, p.title), ${MAX_TITLE_LENGTH}::int) AS "commitTitle",
      fix."commitHash", fix.id IS NOT NULL AS "isOnePatch", COALESCE(fix.fate, s.fate) = 'merged' AS merged, COALESCE(fix."fateAt", s."fateAt") AS "mergedAt"
    FROM "Candidate" c JOIN "Series" s ON s.id = c."seriesId" JOIN "Posting" p ON p.id = s."latestPostingId"
    LEFT JOIN LATERAL (
      SELECT patch.* FROM "Posting" version JOIN "Patch" patch ON patch."postingId" = version.id
      WHERE version."seriesId" = s.id AND (patch.fate = 'merged' OR version.id = p.id) AND (version."patchCount" = 1
        OR EXISTS (SELECT FROM "Message" m WHERE m."messageId" = patch."messageId" AND m.summary::jsonb #> '{part,links}' @> to_jsonb(c.link)) OR EXISTS (
        SELECT FROM "OutsideId" o WHERE o."bugId" = c."bugId" AND strpos(patch."commitMessage", o.id) > 0))
      ORDER BY patch.fate = 'merged' DESC, version.position DESC, patch.number LIMIT 1) fix ON true
    WHERE c."bugId" = ANY(${bugIds}::int[])
      AND (s."circleId" IS NULL OR s."circleId" = (SELECT "circleId" FROM "Bug" WHERE id = c."bugId")) AND (COALESCE(fix.fate, s.fate) = 'merged'
      OR (COALESCE(fix.fate, s.fate) <> 'not_merged' AND s.state::text <> ALL(${TURNED_DOWN_STATES}::text[])))`;
}
