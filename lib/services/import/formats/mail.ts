import { mailImportOf } from "@/lib/services/mail/mail-import";
import { storePatchwork } from "@/lib/services/mail/store-patchwork";
import { isMailbox } from "@/lib/sources/mailbox";
import { isPatchworkJson, type PatchworkRecord, readPatchworkJson } from "@/lib/sources/patchwork-json";
import type { FileFormat } from "../format";

const PATCHWORK_BATCH = 50;

const mailbox: FileFormat = {
  recognises: isMailbox,
  import: (file, sink) => mailImportOf(sink).addMailbox(file),
};

const patchworkJson: FileFormat = {
  recognises: isPatchworkJson,
  async import(file, sink): Promise<void> {
    // Its end puts these patches into their series.
    mailImportOf(sink);
    const batch: PatchworkRecord[] = [];
    for await (const item of readPatchworkJson(file)) {
      if ("rejection" in item) sink.reject(item.rejection);
      else if (batch.push(item) >= PATCHWORK_BATCH)
        sink.count(await storePatchwork(sink.db, batch.splice(0), sink.options));
    }
    sink.count(await storePatchwork(sink.db, batch, sink.options));
  },
};

export const MAIL_FORMATS: FileFormat[] = [patchworkJson, mailbox];
