import { expect, it } from "vitest";
import { emptyDatabase, importFiles, testDatabase } from "@/lib/testing/database";
import {
  SAMPLE_BUG,
  type SampleMail,
  sampleBugJson,
  sampleMailbox,
  sampleReport,
  sampleReportBody,
} from "@/lib/testing/syzbot-samples";

const db = testDatabase();
const OTHER = { extid: "22222222222222222222", title: "WARNING in frob_open" };
const REPORT = { id: "report", subject: `[syzbot] [net?] ${SAMPLE_BUG.title} (2)`, body: sampleReportBody() };
const OTHER_REPORT = {
  id: "other",
  extid: OTHER.extid,
  subject: OTHER.title,
  body: sampleReportBody(OTHER.extid, sampleReport("frob_open")),
};
const command = (day: number, body: string): SampleMail => ({ id: `day${day}`, from: "dev@example.org", day, body });
const importMail = (...mails: SampleMail[]) => importFiles(db, { mbox: sampleMailbox(...mails) });

function clusters() {
  const select = { title: true, status: true, bugCount: true, reportCount: true, subsystems: true, fixTitle: true };
  return db.cluster.findMany({ select, orderBy: { title: "asc" } });
}

it("makes one bug of mail, JSON, JSON Lines and a workdir, in either order", async () => {
  const line = { id: SAMPLE_BUG.extid, title: `${SAMPLE_BUG.title} (2)`, date: "2026-03-01", report: sampleReport() };
  const crash = `workdir/crashes/${"a".repeat(40)}`;
  const inputs: Record<string, string>[] = [
    { "bug.json": JSON.stringify(sampleBugJson()) },
    { [`${crash}/description`]: SAMPLE_BUG.title, [`${crash}/report0`]: sampleReport().replaceAll("512", "7") },
    { mbox: sampleMailbox(REPORT) },
    { "bugs.jsonl": JSON.stringify(line) },
  ];
  for (const order of [inputs, inputs.toReversed()]) {
    await emptyDatabase(db);
    for (const files of order) expect(await importFiles(db, files)).toMatchObject({ rejected: 0 });
    expect(await clusters()).toMatchObject([{ title: line.title, bugCount: 1, reportCount: 2, subsystems: ["net"] }]);
    expect(await db.reproducer.count()).toBe(2);
    for (const files of order) expect(await importFiles(db, files)).toMatchObject({ added: 0, unchanged: 1 });
  }
});

it("keeps a command that arrives before either of its bugs", async () => {
  expect(await importMail(command(2, `#syz dup: ${OTHER.title}`))).toMatchObject({ added: 1, rejected: 0 });
  expect(await clusters()).toMatchObject([{ title: SAMPLE_BUG.title, reportCount: 0 }]);
  await importMail(REPORT, OTHER_REPORT);
  expect(await clusters()).toMatchObject([{ title: OTHER.title, bugCount: 2, reportCount: 2 }]);
});

it("applies commands by their dates, whichever arrives first", async () => {
  const commands = [
    `#syz dup: ${OTHER.title}`,
    "#syz undup",
    "#syz fix: frob: wrong",
    "#syz unfix",
    "#syz set subsystems: mm",
    "#syz fix: frob: right",
  ];
  const mails = commands.map((body, index) => command(index + 2, body));
  for (const mail of [...mails.toReversed(), REPORT, OTHER_REPORT]) await importMail(mail);
  expect(await clusters()).toMatchObject([
    { title: OTHER.title, status: "open" },
    { bugCount: 1, status: "fix_pending", fixTitle: "frob: right", subsystems: ["mm"] },
  ]);
});

it("finds the row of a monthly report that a command names, in either order", async () => {
  const subject = "[syzbot] Monthly net report (Mar 2026)";
  const body = `Hello net maintainers/developers,\n\n<1> 7       No    ${OTHER.title}\n   https://dashboard.example/bug?extid=${OTHER.extid}\n`;
  const mails = [
    { id: "monthly", extid: "list01", subject, body },
    { ...command(2, "#syz set <1> subsystems: mm"), extid: "list01", subject: `Re: ${subject}`, inReplyTo: "monthly" },
  ];
  for (const order of [mails, mails.toReversed()]) {
    await emptyDatabase(db);
    for (const mail of order) await importMail(mail);
    expect(await clusters()).toMatchObject([{ title: OTHER.title, subsystems: ["mm"] }]);
  }
});

it("stores a test result once, with the request that it answers", async () => {
  const body = `Hello,\n\nsyzbot has tested the proposed patch and the reproducer did not trigger any issue:\n\nTested on:\n\ncommit:         cccc2222 Linux\npatch:          https://dashboard.example/x/patch.diff?x=6\n`;
  await importMail({ id: "result", inReplyTo: "request", body });
  await importMail({ id: "result", inReplyTo: "request", body });
  expect(await db.testRun.findMany()).toMatchObject([
    { runs: 1, crashes: 0, requestMessageId: "request@example.org", kernelCommit: "cccc2222" },
  ]);
});
