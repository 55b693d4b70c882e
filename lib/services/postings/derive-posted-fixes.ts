import { hash } from "node:crypto";
import { insertRows } from "@/lib/db/bulk";
import type { Queryable } from "@/lib/db/client";
import { liveCandidates } from "@/lib/db/queries/candidates";
import { commitKeysOf } from "@/lib/identity/commit";
import { SIGHTED, SIGHTED_SERIES } from "@/lib/identity/evidence";
import { archiveUrl } from "@/lib/mail/archive";
import { isMadeUpId } from "@/lib/mail/message";
import { refreshClusters } from "@/lib/services/identity/refresh";

const SOURCE = "series";

/**
 * A candidate that was mailed makes its cluster "fix pending" until it is turned down or detached, and "fixed" once its
 * fix has merged.
 * Unlike a source's evidence, these rows are derived, so they go again.
 */
export async function derivePostedFixes(tx: Queryable, bugIds: number[]): Promise<void> {
  if (bugIds.length === 0) return;
  const candidates = await liveCandidates(tx, bugIds);
  const rows = candidates
    .filter(({ merged, rootMessageId }) => merged || !isMadeUpId(rootMessageId))
    .map(({ bugId, rootMessageId, postedAt, commitTitle, commitHash, isOnePatch, merged, mergedAt }) => ({
      bugId,
      contentHash: hash(
        "sha256",
        [bugId, rootMessageId, commitTitle, ...(merged ? [commitHash, isOnePatch, mergedAt?.getTime()] : [])].join(
          "\0",
        ),
      ),
      kind: "fix",
      basis: merged ? (isOnePatch ? SIGHTED : SIGHTED_SERIES) : "posted",
      commitHash,
      commitDate: merged ? mergedAt : null,
      commitTitle,
      commitKeys: commitKeysOf({ commitHash, commitTitle }),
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
