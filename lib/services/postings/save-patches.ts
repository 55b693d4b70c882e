import { chunked } from "@/lib/collections";
import { insertRows, updateRows } from "@/lib/db/bulk";
import type { Queryable } from "@/lib/db/client";
import { readPatch } from "@/lib/series/patch";
import { type PatchColumns, patchColumns } from "@/lib/series/patch-columns";
import { mapInTurns } from "@/lib/services/take-turns";
import { unpackMessage } from "./load-postings";
import type { SavedPosting } from "./save-postings";

/** A long series is read a few patches at a time, since one patch may be megabytes. */
const PATCHES_PER_READ = 50;

type Place = { messageId: string; postingId: number };

/** For mail that was stored before it counted as a patch. */
async function addFromStoredMail(tx: Queryable, places: Place[]): Promise<void> {
  const rows = await mapInTurns(places, async (place) => {
    const { raw } = await tx.message.findUniqueOrThrow({
      where: { messageId: place.messageId },
      select: { raw: true },
    });
    return { ...place, ...patchColumns(readPatch(await unpackMessage(raw))) };
  });
  await insertRows(tx, "Patch", rows);
}

async function placeStored(tx: Queryable, places: Place[]): Promise<void> {
  if (places.length === 0) return;
  const stored = await tx.patch.findMany({
    where: { messageId: { in: places.map(({ messageId }) => messageId) } },
    select: { id: true, messageId: true },
  });
  const idOf = new Map(stored.map(({ id, messageId }) => [messageId, id]));
  const moved = places.map(({ messageId, postingId }) => ({ id: idOf.get(messageId) ?? 0, postingId }));
  await updateRows(tx, "Patch", moved);
  const missing = places.filter(({ messageId }) => !idOf.has(messageId));
  for (const some of chunked(missing, PATCHES_PER_READ)) await addFromStoredMail(tx, some);
}

/** Adds a row for each patch that has none, and moves those whose posting has changed. `arriving` is by Message-ID. */
export async function savePatches(
  tx: Queryable,
  postings: SavedPosting[],
  arriving: Map<string, PatchColumns | null>,
): Promise<void> {
  const places = postings.flatMap(({ id, thread }) =>
    thread.patches.flatMap(({ messageId, placeholder }) => (placeholder ? [] : { messageId, postingId: id })),
  );
  const added = places.filter(({ messageId }) => arriving.has(messageId));
  const others = places.filter(({ messageId }) => !arriving.has(messageId));
  await placeStored(tx, others);
  await insertRows(
    tx,
    "Patch",
    added.map((place) => ({ ...place, ...arriving.get(place.messageId) })),
  );
}
