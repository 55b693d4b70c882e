import { gunzipSync } from "node:zlib";
import type { Queryable, Patch as StoredPatch } from "@/lib/db/client";
import type { MailMessage } from "@/lib/mail/message";
import { parseMessage } from "@/lib/mail/message";
import { parseDiff } from "@/lib/series/diff";
import type { Patch, Posting } from "@/lib/series/posting";
import { readTrailers } from "@/lib/series/trailers";

export function patchFromRow(row: StoredPatch): Patch & { id: number } {
  const { id, messageId, title, commitMessage, notes, diffHash, insertions, deletions } = row;
  return {
    ...{ id, messageId, title, commitMessage, notes, diffHash, insertions, deletions },
    index: row.number,
    author: { name: row.authorName, address: row.authorAddress },
    trailers: readTrailers(commitMessage),
    diffText: row.diff,
    files: parseDiff(row.diff),
  };
}

/** Stored postings in the shape that `readPostings` gives for files. */
export async function loadPostings(db: Queryable, ids: number[]): Promise<(Posting & { id: number })[]> {
  const rows = await db.posting.findMany({
    where: { id: { in: ids } },
    include: {
      patches: { orderBy: { number: "asc" } },
      messages: { where: { role: "cover", placeholder: false }, select: { body: true } },
    },
    orderBy: { postedAt: "asc" },
  });
  return rows.map(
    ({ id, rootMessageId, title, version, rfc, patchCount, complete, insertions, deletions, ...row }) => ({
      ...{ id, rootMessageId, title, version, rfc, patchCount, complete, insertions, deletions },
      seriesId: String(row.seriesId),
      author: { name: row.authorName, address: row.authorAddress },
      date: row.postedAt,
      coverLetter: row.messages[0]?.body ?? null,
      patches: row.patches.map(patchFromRow),
    }),
  );
}

/** With its recipients and attachments, as a reply to it needs. */
export async function loadMessage(db: Queryable, messageId: string): Promise<MailMessage | null> {
  const row = await db.message.findUnique({ where: { messageId }, select: { raw: true, references: true } });
  return row && { ...(await unpackMessage(row.raw)), messageId, references: row.references };
}

export function unpackMessage(raw: Uint8Array): Promise<MailMessage> {
  return parseMessage(gunzipSync(raw));
}
