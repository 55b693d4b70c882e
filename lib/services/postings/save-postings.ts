import { createHash } from "node:crypto";
import { absorbPosting } from "@/lib/db/absorb-posting";
import { insertRows, reserveIds, rowsOf, updateRows } from "@/lib/db/bulk";
import type { Posting, Queryable } from "@/lib/db/client";
import { addKeys } from "@/lib/db/shared-keys";
import { SILENCE } from "@/lib/fates/fate";
import { describePosting, type PostingFacts, type PrimaryAddress, partsOf } from "@/lib/series/posting";
import { seriesRow } from "@/lib/series/series-row";
import type { PostingThread } from "@/lib/series/thread";
import { joinKeys, versionFacts } from "@/lib/series/version-evidence";
import { routePaths } from "@/lib/subsystem/route";

export type SavedPosting = { id: number; thread: PostingThread };

type ReplyColumns = Pick<
  Posting,
  "replyCount" | "reviewedPatches" | "lastActivityAt" | (keyof Posting & `applied${string}`)
>;

function replyColumns(thread: PostingThread, { replyCount, reviewedPatches, applied }: PostingFacts): ReplyColumns {
  const times = [...partsOf(thread), ...thread.replies.map(({ mail }) => mail)].map(({ sentAt }) => sentAt ?? 0);
  return {
    replyCount,
    reviewedPatches,
    lastActivityAt: new Date(times.reduce((a, b) => Math.max(a, b))),
    appliedAt: applied?.date ?? null,
    appliedPartly: applied?.partly ?? false,
    appliedSentence: applied?.sentence ?? null,
    appliedMessageId: applied?.messageId ?? null,
  };
}

// biome-ignore lint/nursery/useExplicitReturnType: the type is the table's columns, spelled out once below
function postingRow({ id, thread }: SavedPosting, primary: PrimaryAddress) {
  const posting = describePosting(thread, primary);
  const received = partsOf(thread).flatMap(({ messageId, placeholder }) => (placeholder ? [] : [messageId]));
  const subsystems = routePaths(posting.paths);
  return {
    id,
    rootMessageId: posting.rootMessageId,
    title: posting.title,
    version: posting.version,
    rfc: posting.rfc,
    kind: posting.kind,
    labels: posting.labels,
    authorName: posting.author.name,
    authorAddress: posting.author.address,
    postedAt: posting.date ?? new Date(0),
    patchCount: posting.patchCount,
    complete: posting.complete,
    insertions: posting.insertions,
    deletions: posting.deletions,
    ...replyColumns(thread, posting),
    subsystems: subsystems.map(({ name }) => name),
    subsystemRules: subsystems.map(({ rule }) => rule),
    syzbotIds: posting.syzbotIds,
    links: posting.links,
    aiDisclosed: posting.aiDisclosures.length > 0,
    aiDisclosures: posting.aiDisclosures,
    contentHash: createHash("sha256").update(received.join("\n")).digest("hex"),
    versionFacts: versionFacts(thread),
    pending: true,
  };
}

/**
 * Makes the stored postings match the threads. A thread keeps the id of the posting whose root it holds, so reviews
 * stay in place when a cover letter arrives late. A new posting is a series of its own until that is derived.
 */
export async function savePostings(
  tx: Queryable,
  threads: PostingThread[],
  formerIds: number[],
  primary: PrimaryAddress,
  circleId: number | null,
): Promise<SavedPosting[]> {
  const former = await tx.posting.findMany({
    where: { id: { in: formerIds } },
    select: { id: true, rootMessageId: true },
  });
  const idByRoot = new Map(former.map(({ id, rootMessageId }) => [rootMessageId, id]));
  const heldIds = (thread: PostingThread): number[] =>
    [...partsOf(thread), ...thread.replies.map(({ mail }) => mail)]
      .flatMap(({ messageId }) => idByRoot.get(messageId) ?? [])
      .sort((a, b) => a - b);
  const newIds = await reserveIds(tx, "Posting", threads.filter((thread) => heldIds(thread).length === 0).length);
  const isNew = new Set(newIds);
  const postings = threads.map((thread) => ({ id: heldIds(thread)[0] ?? (newIds.shift() as number), thread }));
  for (const { id, thread } of postings) {
    for (const absorbedId of heldIds(thread).slice(1)) await absorbPosting(tx, absorbedId, id);
  }

  const rows = postings.map((posting) => ({ ...postingRow(posting, primary), circleId }));
  const added = rows.filter(({ id }) => isNew.has(id));
  await updateRows(
    tx,
    "Posting",
    rows.filter(({ id }) => !isNew.has(id)),
  );
  await insertRows(
    tx,
    "Series",
    added.map((row) => seriesRow([{ ...row, state: "new", outcome: null, reviewedAt: null, approved: null }], SILENCE)),
  );
  await insertRows(
    tx,
    "Posting",
    added.map((row) => ({ ...row, seriesId: row.id })),
  );
  await tx.joinKey.deleteMany({ where: { postingId: { in: formerIds } } });
  await addKeys(
    tx,
    "JoinKey",
    rows.map((row) => ({ id: row.id, keys: joinKeys(row.versionFacts) })),
  );
  return postings;
}

/** Adds new replies to what is stored of the others. Each thread holds only those, and the one that applied it. */
export async function addReplies(
  tx: Queryable,
  postings: SavedPosting[],
  countFor: (postingId: number) => number,
  primary: PrimaryAddress,
): Promise<void> {
  if (postings.length === 0) return;
  const rows = postings.map(({ id, thread }) => ({
    ...{ id, ...replyColumns(thread, describePosting(thread, primary)) },
    replyCount: countFor(id),
  }));
  await tx.$executeRaw`
    UPDATE "Posting" p SET pending = true, "replyCount" = p."replyCount" + given."replyCount",
      "lastActivityAt" = greatest(p."lastActivityAt", given."lastActivityAt"),
      "reviewedPatches" = ARRAY(SELECT DISTINCT unnest(p."reviewedPatches" || given."reviewedPatches") ORDER BY 1),
      "appliedAt" = given."appliedAt", "appliedPartly" = given."appliedPartly",
      "appliedSentence" = given."appliedSentence", "appliedMessageId" = given."appliedMessageId"
    FROM ${rowsOf("Posting", rows)} AS given WHERE p.id = given.id AND p.id = ANY(${rows.map(({ id }) => id)}::int[])`;
}
