import { createHash } from "node:crypto";
import { insertRows, reserveIds } from "@/lib/db/bulk";
import type { Prisma, Queryable } from "@/lib/db/client";
import { markSightedPostings } from "@/lib/db/queries/sightings";
import { authorKey, titleKey } from "@/lib/fates/likeness";
import { REWORDED_WITHIN_MS } from "@/lib/fates/match";
import { hashKeyOf, type Sighting } from "@/lib/fates/sighting";

/** It has one source: a mail, a tree or a piece of evidence. */
export type SourcedSighting = Sighting & {
  treeId?: number;
  evidenceId?: number;
  fixes?: string[];
  syzbotIds?: string[];
};

type Changed = { hash: string | null; upstreamHash: string | null; title: string | null; syzbotIds: string[] };

function sightingRow(sighting: SourcedSighting): Record<string, unknown> & Changed & { contentHash: string } {
  const { kind, stage, at, mailId, treeId = null, evidenceId = null, fixes = [], syzbotIds = [] } = sighting;
  const { about = null, title = null, authorName = null, authorAddress = null, diffHash = null } = sighting;
  const { hash = null, upstreamHash = null, place = null, quote = null } = sighting;
  const said = {
    kind,
    stage,
    mailId,
    treeId,
    evidenceId,
    about,
    title,
    authorName,
    authorAddress,
    diffHash,
    hash,
    upstreamHash,
    place,
    quote,
  };
  return {
    ...{ ...said, at, fixes, syzbotIds },
    // Code that stays in a tree is no new sighting each time that the head moves.
    contentHash: createHash("sha256")
      .update(JSON.stringify([said, treeId ? null : at]))
      .digest("base64")
      .slice(0, 24),
    titleKey: title && titleKey(title),
    // Only a shortlog's titles are searched for rewordings.
    authorKey: (kind === "pull_request" && !about && authorKey(sighting)) || null,
    hashKey: hashKeyOf(sighting),
  };
}

/**
 * Stores these sightings, and deletes the others that match `replacing`. The postings that either can affect are left
 * pending. Returns those that came or went. Call inside `changingIdentity`.
 */
export async function saveSightings(
  tx: Queryable,
  sightings: SourcedSighting[],
  replacing?: Prisma.SightingWhereInput,
): Promise<Changed[]> {
  const wanted = new Map(sightings.map(sightingRow).map((row) => [row.contentHash, row]));
  const select = { id: true, contentHash: true, hash: true, upstreamHash: true, title: true, syzbotIds: true };
  const former = replacing ? await tx.sighting.findMany({ where: replacing, select }) : [];
  const gone = former.filter(({ contentHash }) => !wanted.delete(contentHash));
  const stale = gone.map(({ id }) => id);
  if (!replacing && wanted.size > 0) {
    const stored = await tx.sighting.findMany({ where: { contentHash: { in: [...wanted.keys()] } }, select });
    for (const { contentHash } of stored) wanted.delete(contentHash);
  }
  const ids = await reserveIds(tx, "Sighting", wanted.size);
  await insertRows(
    tx,
    "Sighting",
    [...wanted.values()].map((row, index) => ({ ...row, id: ids[index] })),
    "skip",
  );
  await markSightedPostings(tx, [...stale, ...ids], REWORDED_WITHIN_MS);
  if (stale.length > 0) await tx.$executeRaw`DELETE FROM "Sighting" WHERE id = ANY(${stale}::int[])`;
  return [...gone, ...wanted.values()];
}
