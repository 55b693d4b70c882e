import { insertRows, updateRows } from "@/lib/db/bulk";
import type { Queryable } from "@/lib/db/client";
import { authorKey, titleKey } from "@/lib/fates/likeness";
import { readPatch } from "@/lib/series/patch";
import { touchedNames } from "@/lib/series/touched-names";
import { mapInTurns } from "@/lib/services/take-turns";
import { unpackMessage } from "./load-postings";
import type { SavedPosting } from "./save-postings";

/** A long series is read a few patches at a time, since one patch may be megabytes. */
const PATCHES_PER_READ = 50;

function keysOf(patch: { title: string; authorName: string }): { titleKey: string; authorKey: string } {
  return { titleKey: titleKey(patch.title), authorKey: authorKey(patch) };
}

/** Adds a row for each patch that has none, and moves those whose posting has changed. */
export async function savePatches(tx: Queryable, postings: SavedPosting[]): Promise<void> {
  const patches = postings.flatMap(({ id, thread }) => thread.patches.map((mail) => ({ postingId: id, mail })));
  const postingOf = new Map(
    patches.filter(({ mail }) => !mail.placeholder).map((p) => [p.mail.messageId, p.postingId]),
  );
  const stored = await tx.patch.findMany({
    where: { messageId: { in: [...postingOf.keys()] } },
    select: { id: true, messageId: true, title: true, authorName: true },
  });
  await updateRows(
    tx,
    "Patch",
    stored.map(({ id, messageId, ...patch }) => ({ id, postingId: postingOf.get(messageId), ...keysOf(patch) })),
  );
  const unindexed = await tx.patch.findMany({
    where: { id: { in: stored.map(({ id }) => id) }, touched: { isEmpty: true } },
    select: { id: true, diff: true },
  });
  await updateRows(
    tx,
    "Patch",
    unindexed.map(({ id, diff }) => ({ id, touched: touchedNames(diff) })),
  );
  for (const { messageId } of stored) postingOf.delete(messageId);

  const missing = [...postingOf.keys()];
  while (missing.length > 0) {
    const messages = await tx.message.findMany({
      where: { messageId: { in: missing.splice(0, PATCHES_PER_READ) } },
      select: { messageId: true, raw: true },
    });
    const rows = await mapInTurns(messages, async ({ messageId, raw }) => {
      const patch = readPatch(await unpackMessage(raw));
      return {
        postingId: postingOf.get(messageId),
        messageId,
        number: patch.index,
        title: patch.title,
        authorName: patch.author.name,
        authorAddress: patch.author.address,
        ...keysOf({ title: patch.title, authorName: patch.author.name }),
        commitMessage: patch.commitMessage,
        notes: patch.notes,
        diff: patch.diffText,
        diffHash: patch.diffHash,
        paths: patch.files.map(({ path }) => path),
        touched: touchedNames(patch.diffText),
        insertions: patch.insertions,
        deletions: patch.deletions,
      };
    });
    await insertRows(tx, "Patch", rows);
  }
}
