import type { MailMessage } from "@/lib/mail/message";
import { unpackMessage } from "@/lib/services/postings/load-postings";
import type { ImportSink } from "@/lib/services/reports/import-sink";
import { recordSyzbotTest } from "@/lib/services/test-runs/record-test-run";
import {
  isMonthlyReport,
  readSyzbotMail,
  refersToMonthlyReport,
  SYZBOT_MAIL_SOURCE,
  type SyzbotTestResult,
} from "@/lib/sources/syzbot-mail";

export type PlacedMessage = { message: MailMessage; file: string; line?: number };

async function monthlyReportFor(sink: ImportSink, message: MailMessage): Promise<string | undefined> {
  if (!refersToMonthlyReport(message)) return undefined;
  const thread = await sink.db.message.findMany({
    where: { messageId: { in: message.references } },
    select: { body: true },
  });
  return thread.map(({ body }) => body).join("\n");
}

/** Commands that came before the monthly report whose rows they name, and could not be placed then. */
async function earlierRowCommands(sink: ImportSink, { message, file }: PlacedMessage): Promise<PlacedMessage[]> {
  if (!isMonthlyReport(message)) return [];
  const replies = await sink.db.message.findMany({
    where: { references: { has: message.messageId }, body: { contains: "#syz" } },
    select: { raw: true },
  });
  return Promise.all(replies.map(async ({ raw }) => ({ message: await unpackMessage(raw), file })));
}

/** Stores what a batch of stored messages says about syzbot's bugs. The messages are counted by the caller. */
export async function storeSyzbotMail(sink: ImportSink, batch: PlacedMessage[]): Promise<void> {
  const tests: [MailMessage, SyzbotTestResult][] = [];
  const earlier = await Promise.all(batch.map((placed) => earlierRowCommands(sink, placed)));
  for (const { message, file, line } of [...batch, ...earlier.flat()]) {
    const { records, testResult } = readSyzbotMail(message, await monthlyReportFor(sink, message));
    for (const record of records) {
      await sink.addRecord(record, {
        file,
        line,
        source: SYZBOT_MAIL_SOURCE,
        counted: false,
        mailId: message.messageId,
      });
    }
    if (testResult) tests.push([message, testResult]);
  }
  if (tests.length > 0) await sink.flush();
  for (const [{ messageId, date }, result] of tests) {
    const bug = await sink.db.outsideId.findFirst({ where: { source: "syzbot", id: result.extid } });
    if (bug) await recordSyzbotTest(sink.db, bug.bugId, messageId, date, result);
  }
}
