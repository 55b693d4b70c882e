import { gunzipSync } from "node:zlib";
import { groupBy } from "@/lib/collections";
import type { Queryable, Patch as StoredPatch } from "@/lib/db/client";
import { anyId, read } from "@/lib/db/read";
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
  const [rows, patches] = await Promise.all([
    read<Omit<Posting, "patches"> & { id: number }>(db)`
      SELECT id, "rootMessageId", title, version, rfc, "patchCount", complete, insertions, deletions, "seriesId"::text,
        json_build_object('name', "authorName", 'address', "authorAddress") AS author, "postedAt" AS date,
        (SELECT body FROM "Message" WHERE "postingId" = p.id AND role = 'cover' AND NOT placeholder LIMIT 1) AS "coverLetter"
      FROM "Posting" p WHERE id = ${anyId(ids)} ORDER BY "postedAt"`,
    read<StoredPatch>(db)`SELECT * FROM "Patch" WHERE "postingId" = ${anyId(ids)} ORDER BY number`,
  ]);
  const byPosting = groupBy(patches, ({ postingId }) => postingId);
  return rows.map((row) => ({ ...row, patches: byPosting.get(row.id)?.map(patchFromRow) ?? [] }));
}

/** With its recipients and attachments, as a reply to it needs. */
export async function loadMessage(db: Queryable, messageId: string): Promise<MailMessage | null> {
  const [row] = await read<{ raw: string; references: string[] }>(db)`
    SELECT encode(raw, 'base64') AS raw, "references" FROM "Message" WHERE "messageId" = ${messageId}`;
  return row
    ? { ...(await unpackMessage(Buffer.from(row.raw, "base64"))), messageId, references: row.references }
    : null;
}

export function unpackMessage(raw: Uint8Array): Promise<MailMessage> {
  return parseMessage(gunzipSync(raw));
}
