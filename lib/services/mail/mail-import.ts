import { isDataError } from "@/lib/db/failure";
import type { InputFile } from "@/lib/input/input-file";
import { patchFileThreader } from "@/lib/series/patch-files";
import { BatchSize } from "@/lib/services/batch-size";
import { changingIdentity } from "@/lib/services/identity/refresh";
import { Preparer } from "@/lib/services/preparer";
import { withoutDeleted } from "@/lib/services/reports/arrival";
import { type ImportSink, unstorable } from "@/lib/services/reports/import-sink";
import { splitMailbox } from "@/lib/sources/mailbox";
import { REPORT_MAIL_SOURCE, readReportMail } from "@/lib/sources/report-mail";
import { threadPendingMail } from "./pending-mail";
import { describeMail, MAIL_PREPARATION, type PreparedMail, type ReadMail } from "./prepare-mail";
import { insertMail, marksOfMail } from "./store-mail";
import { storeSyzbotMail } from "./store-syzbot-mail";

type Origin = { file: string; line?: number };

type FoundMail = PreparedMail & Origin;

const BATCH_MESSAGES = { least: 25, most: 600 };
const BATCH_BYTES = 4 * 1024 * 1024;

/** The mail of one import. Batches run across files, since a maildir has a file for each message. */
class MailImport {
  private batch: FoundMail[] = [];
  private batchBytes = 0;
  private readonly batchSize: BatchSize;
  private readonly threaded = patchFileThreader();
  private readonly preparer = new Preparer(MAIL_PREPARATION, (mail, origin: Origin) => this.queue(mail, origin));

  constructor(private readonly sink: ImportSink) {
    this.batchSize = new BatchSize(sink.db, BATCH_MESSAGES);
  }

  stop(): Promise<void> {
    return this.preparer.stop();
  }

  add(bytes: Uint8Array, origin: Origin): Promise<void> {
    return this.preparer.add(bytes, origin);
  }

  async addMailbox(file: InputFile): Promise<void> {
    for await (const item of splitMailbox(file)) {
      if ("rejection" in item) this.sink.reject(item.rejection);
      else await this.add(item.bytes, { file: file.name, line: item.line });
    }
  }

  /** Resolves when all mail added so far is committed and in its series. */
  async finish(): Promise<void> {
    await this.preparer.flush();
    await this.flush();
    await this.sink.flush();
    await threadPendingMail(this.sink.db);
  }

  private async queue(mail: ReadMail, origin: Origin): Promise<void> {
    if ("reason" in mail) return this.sink.reject({ ...origin, ...mail });
    const message = this.threaded(mail.message);
    this.batch.push({ ...(message === mail.message ? mail : describeMail(message, mail.raw)), ...origin });
    this.batchBytes += message.body.length + mail.raw.length;
    if (this.batch.length >= this.batchSize.count || this.batchBytes >= BATCH_BYTES) await this.flush();
  }

  private async flush(): Promise<void> {
    const batch = await withoutDeleted(this.sink.db, this.sink.options, this.batch.splice(0), marksOfMail);
    this.batchBytes = 0;
    if (batch.length === 0) return;
    await this.store(batch);
    await storeSyzbotMail(this.sink, batch);
    await this.storeReports(batch);
    await this.sink.analyseIfGrown();
  }

  private async storeReports(batch: FoundMail[]): Promise<void> {
    const unsure: string[] = [];
    for (const { message, file, line } of batch) {
      const { kind, records } = readReportMail(message);
      if (kind === "unsure") unsure.push(message.messageId);
      const origin = { file, line, source: REPORT_MAIL_SOURCE, counted: false, mailId: message.messageId };
      for (const record of records) await this.sink.addRecord(record, origin);
    }
    if (unsure.length === 0) return;
    await this.sink.db.message.updateMany({
      where: { messageId: { in: unsure }, reading: "read" },
      data: { reading: "unsure" },
    });
  }

  private async store(batch: FoundMail[]): Promise<void> {
    try {
      const added = await changingIdentity(this.sink.db, (tx) =>
        this.batchSize.time(batch.length, () => insertMail(tx, batch, this.sink.options)),
      );
      this.sink.count({ added: added.length, unchanged: batch.length - added.length });
    } catch (error) {
      if (!isDataError(error)) throw error;
      // One message that the database will not take must not cost the others.
      if (batch.length === 1) this.sink.reject(unstorable(batch[0] as FoundMail, error));
      else for (const mail of batch) await this.store([mail]);
    }
  }
}

export function mailImportOf(sink: ImportSink): MailImport {
  sink.mail ??= new MailImport(sink);
  return sink.mail as MailImport;
}
