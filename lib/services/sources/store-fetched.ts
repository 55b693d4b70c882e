import { rejectionFor } from "@/lib/input/open-paths";
import { Spool } from "@/lib/input/spool";
import { mailImportOf } from "@/lib/services/mail/mail-import";
import { storePatchwork } from "@/lib/services/mail/store-patchwork";
import { storeSyzbotMail } from "@/lib/services/mail/store-syzbot-mail";
import type { ImportSink } from "@/lib/services/reports/import-sink";
import { readPatchworkObject } from "@/lib/sources/patchwork-json";
import type { FetchedItem } from "@/lib/sources/sync-step";

type ItemOf<Kind> = Extract<FetchedItem, { kind: Kind }>;

/** A mailbox that is cut off fails the run, so that it is fetched again. */
async function storeMailbox(sink: ImportSink, { origin, bytes }: ItemOf<"mailbox">): Promise<void> {
  const spool = new Spool();
  try {
    await mailImportOf(sink).addMailbox(await spool.open(origin, await spool.save([bytes])));
  } finally {
    await spool.discard();
  }
}

async function storePatchworkItem(sink: ImportSink, item: ItemOf<"patchwork">): Promise<void> {
  const rejecting = (error: unknown): [] => {
    sink.reject(rejectionFor(item.origin, error));
    return [];
  };
  const own = await readPatchworkObject(item.object);
  const parentId = own.mail[0]?.message.messageId;
  const replies = [...item.comments, ...item.checks].map((part) =>
    readPatchworkObject(part, { parentId, zoneMs: own.zoneMs }).catch(rejecting),
  );
  const records = [own, ...(await Promise.all(replies)).flat()];
  sink.count(await storePatchwork(sink.db, records, sink.options));
  await storeSyzbotMail(
    sink,
    records.flatMap(({ mail }) => mail.map(({ message }) => ({ message, file: item.origin }))),
  );
}

/** Resolves when one step of a source is committed, and its mail is in its series. */
export async function storeFetched(sink: ImportSink, items: FetchedItem[]): Promise<void> {
  for (const item of items) {
    if (item.kind === "rejection") sink.reject(item.rejection);
    else if (item.kind === "bug") await sink.addRecord(item.record, { file: item.origin, source: item.source });
    else if (item.kind === "mailbox") await storeMailbox(sink, item);
    else if (item.kind === "patchwork")
      await storePatchworkItem(sink, item).catch((error) => sink.reject(rejectionFor(item.origin, error)));
    else await mailImportOf(sink).add(item.bytes, { file: item.origin });
  }
  await sink.flush();
  if (items.some(({ kind }) => kind !== "bug" && kind !== "rejection")) await mailImportOf(sink).finish();
}
