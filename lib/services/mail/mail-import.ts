import { isDataError } from "@/lib/db/failure";
import { refreshStatistics } from "@/lib/db/housekeeping";
import { messageOf } from "@/lib/errors";
import { patchFileThreader } from "@/lib/series/patch-files";
import { withoutDeleted } from "@/lib/services/reports/arrival";
import type { ImportSink } from "@/lib/services/reports/import-sink";
import { takeTurns } from "@/lib/services/take-turns";
import { REPORT_MAIL_SOURCE, readReportMail } from "@/lib/sources/report-mail";
import { type IncomingMail, marksOfMail, storeMail } from "./store-mail";
import { storeSyzbotMail } from "./store-syzbot-mail";
import { threadPendingMail } from "./thread-mail";

/** A message, and where it was found. */
export type FoundMail = IncomingMail & { file: string; line?: number };

const BATCH_MESSAGES = 100;
const BATCH_BYTES = 4 * 1024 * 1024;

/** The mail of one import. Batches run across files, since a maildir has a file for each message. */
class MailImport {
  private batch: FoundMail[] = [];
  private batchBytes = 0;
  private added = 0;
  private analyseAt = 5 * BATCH_MESSAGES;
  private readonly threaded = patchFileThreader();

  constructor(private readonly sink: ImportSink) {}

  async add(mail: FoundMail): Promise<void> {
    this.batch.push({ ...mail, message: this.threaded(mail.message) });
    this.batchBytes += mail.bytes.length;
    if (this.batch.length >= BATCH_MESSAGES || this.batchBytes >= BATCH_BYTES) await this.flush();
    await takeTurns();
  }

  /** Resolves when all mail added so far is committed and in its series. */
  async finish(): Promise<void> {
    await this.flush();
    await this.sink.flush();
    await threadPendingMail(this.sink.db);
  }

  private async flush(): Promise<void> {
    const batch = await withoutDeleted(this.sink.db, this.sink.options, this.batch.splice(0), marksOfMail);
    this.batchBytes = 0;
    if (batch.length === 0) return;
    await this.store(batch);
    await storeSyzbotMail(this.sink, batch);
    await this.storeReports(batch);
    if (this.added < this.analyseAt) return;
    this.analyseAt = this.added * 3;
    await refreshStatistics(this.sink.db);
  }

  private async storeReports(batch: FoundMail[]): Promise<void> {
    const unsure: string[] = [];
    for (const { message, file, line } of batch) {
      const { kind, records } = readReportMail(message);
      if (kind === "unsure") unsure.push(message.messageId);
      const origin = { file, line, source: REPORT_MAIL_SOURCE, counted: false, mailId: message.messageId };
      for (const record of records) await this.sink.addRecord(record, origin);
      await takeTurns();
    }
    if (unsure.length === 0) return;
    await this.sink.db.message.updateMany({
      where: { messageId: { in: unsure }, reading: "read" },
      data: { reading: "unsure" },
    });
  }

  private async store(batch: FoundMail[]): Promise<void> {
    try {
      const counts = await storeMail(this.sink.db, batch, this.sink.options);
      this.added += counts.added;
      this.sink.count(counts);
    } catch (error) {
      if (!isDataError(error)) throw error;
      // One message that the database will not take must not cost the others.
      const [{ file, line }] = batch as [FoundMail];
      const reason = `It cannot be stored: ${messageOf(error).trim().split("\n").at(-1)}`;
      if (batch.length === 1) this.sink.reject({ file, line, reason });
      else for (const mail of batch) await this.store([mail]);
    }
  }
}

const imports = new WeakMap<ImportSink, MailImport>();

export function mailImportOf(sink: ImportSink): MailImport {
  const mailImport = imports.get(sink) ?? new MailImport(sink);
  imports.set(sink, mailImport);
  return mailImport;
}
