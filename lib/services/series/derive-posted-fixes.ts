import { createHash } from "node:crypto";
import { insertRows } from "@/lib/db/bulk";
import type { Queryable } from "@/lib/db/client";
import { commitKeysOf } from "@/lib/identity/commit";
import { archiveUrl } from "@/lib/mail/archive";
import { isMadeUpId } from "@/lib/mail/message";
import { TURNED_DOWN_STATES } from "@/lib/series/state";
import { refreshClusters } from "@/lib/services/identity/refresh";

const SOURCE = "series";
/** Titles are indexed, and an index entry has a limited size. */
const MAX_TITLE_LENGTH = 300;

type LiveCandidate = { bugId: number; state: string; rootMessageId: string; postedAt: Date; commitTitle: string };

/**
 * A candidate that was mailed, or accepted here, makes its cluster "fix pending" until it is turned down or detached.
 * Unlike a source's evidence, these rows are derived, so they go again.
 */
export async function derivePostedFixes(tx: Queryable, bugIds: number[]): Promise<void> {
  if (bugIds.length === 0) return;
  const candidates = await tx.$queryRaw<LiveCandidate[]>`
    SELECT c."bugId", s.state::text, p."rootMessageId", p."postedAt", left(COALESCE(
      (SELECT title FROM "Patch" WHERE "postingId" = p.id AND (p."patchCount" = 1 OR EXISTS (
        SELECT FROM "OutsideId" o WHERE o."bugId" = c."bugId" AND strpos("commitMessage", o.id) > 0)) ORDER BY number LIMIT 1),
      p.title), ${MAX_TITLE_LENGTH}::int) AS "commitTitle"
    FROM "Candidate" c JOIN "Series" s ON s.id = c."seriesId" JOIN "Posting" p ON p.id = s."latestPostingId"
    WHERE c."bugId" = ANY(${bugIds}::int[]) AND s.state::text <> ALL(${TURNED_DOWN_STATES}::text[])`;
  const rows = candidates
    .filter(({ state, rootMessageId }) => state === "accepted" || !isMadeUpId(rootMessageId))
    .map(({ bugId, rootMessageId, postedAt, commitTitle }) => ({
      bugId,
      contentHash: createHash("sha256").update([bugId, rootMessageId, commitTitle].join("\0")).digest("hex"),
      kind: "fix",
      basis: "posted",
      commitTitle,
      commitKeys: commitKeysOf({ commitHash: null, commitTitle }),
      source: SOURCE,
      statedAt: postedAt,
      url: archiveUrl(rootMessageId),
    }));
  const wanted = new Map(rows.map((row) => [row.contentHash, row]));
  const stored = await tx.evidence.findMany({ where: { bugId: { in: bugIds }, source: SOURCE } });
  const stale = stored.filter(({ contentHash }) => !wanted.delete(contentHash));
  if (stale.length > 0) await tx.evidence.deleteMany({ where: { id: { in: stale.map(({ id }) => id) } } });
  await insertRows(tx, "Evidence", [...wanted.values()]);
  await refreshClusters(
    tx,
    [...stale, ...wanted.values()].map(({ bugId }) => bugId),
  );
}
