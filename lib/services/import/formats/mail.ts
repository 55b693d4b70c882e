import { mailImportOf } from "@/lib/services/mail/mail-import";
import { storePatchwork } from "@/lib/services/mail/store-patchwork";
import type { ImportSink } from "@/lib/services/reports/import-sink";
import { isMailbox, readMailbox } from "@/lib/sources/mailbox";
import { isPatchworkJson, type PatchworkRecord, readPatchworkJson } from "@/lib/sources/patchwork-json";
import type { FileFormat } from "../format";

const PATCHWORK_BATCH = 50;

function finish(sink: ImportSink): Promise<void> {
  return mailImportOf(sink).finish();
}

const mailbox: FileFormat = {
  recognises: isMailbox,
  async import(file, sink): Promise<void> {
    for await (const item of readMailbox(file)) {
      if ("rejection" in item) sink.reject(item.rejection);
      else await mailImportOf(sink).add({ ...item, file: file.name });
    }
  },
  finish,
};

const patchworkJson: FileFormat = {
  recognises: isPatchworkJson,
  async import(file, sink): Promise<void> {
    const batch: PatchworkRecord[] = [];
    for await (const item of readPatchworkJson(file)) {
      if ("rejection" in item) sink.reject(item.rejection);
      else if (batch.push(item) >= PATCHWORK_BATCH)
        sink.count(await storePatchwork(sink.db, batch.splice(0), sink.options));
    }
    sink.count(await storePatchwork(sink.db, batch, sink.options));
  },
  finish,
};

export const MAIL_FORMATS: FileFormat[] = [patchworkJson, mailbox];
