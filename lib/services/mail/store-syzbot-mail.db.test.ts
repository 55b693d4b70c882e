import { hash } from "node:crypto";
import { expect, it } from "vitest";
import { listClusterBugs } from "@/lib/services/candidates/export-candidate";
import { loadTestRuns } from "@/lib/services/test-runs/load-test-runs";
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

it("makes one bug of its moderation and its upstream stage, and writes to the later one, in any order", async () => {
  const { id } = sampleBugJson();
  const early = hash("sha1", `${id}-moderation`).slice(0, 20);
  const inputs: Record<string, string>[] = [
    {
      mbox: sampleMailbox({
        id: "early",
        extid: early,
        subject: `[moderation] ${SAMPLE_BUG.title} (2)`,
        body: sampleReportBody(early),
      }),
    },
    { mbox: sampleMailbox(REPORT) },
    { "bug.json": JSON.stringify({ ...sampleBugJson(), status: "moderation: reported on 2026/02/27 10:00" }) },
  ];
  for (const order of [inputs, inputs.toReversed()]) {
    await emptyDatabase(db);
    for (const files of order) await importFiles(db, files);
    const [cluster, ...others] = await db.cluster.findMany();
    expect([cluster!.bugCount, others]).toEqual([1, []]);
    expect(await listClusterBugs(db, cluster!.id)).toMatchObject([{ syzbotId: SAMPLE_BUG.extid }]);
  }
});

it("takes no command from a mail that syzbot ignores or refuses", async () => {
  const unaddressed = (date: string) =>
    `From: dev@example.org\nTo: list@example.org\nDate: ${date} 10:00:00 +0000\nSubject: Re: x\n\n> https://dashboard.example/bug?extid=${SAMPLE_BUG.extid}\n#syz invalid\n`;
  await importMail(REPORT, command(2, "#syz test\n#syz unfix\n#syz undup\n#syz invalid"));
  await importFiles(db, { "late.eml": unaddressed("1 Jun 2026") });
  expect(await clusters()).toMatchObject([{ status: "open" }]);
  await importFiles(db, { "early.eml": unaddressed("1 Apr 2026") });
  expect(await clusters()).toMatchObject([{ status: "closed" }]);
});

it("gives the answer to a forwarded test request to the candidate with that patch", async () => {
  const diff = "diff --git a/frob.c b/frob.c\n--- a/frob.c\n+++ b/frob.c\n@@ -1 +1,2 @@\n int a;\n+int b;\n";
  const tags = `Reported-by: syzbot+${SAMPLE_BUG.extid}@syzkaller.appspotmail.com`;
  const forward =
    "For archival purposes, forwarding an incoming command email to\nlist@example.org.\n\n***\n\nSubject: Re: x\nAuthor: dev@example.org\n\n#syz test\n\n";
  const result =
    "Hello,\n\nsyzbot has tested the proposed patch and the reproducer did not trigger any issue:\n\nTested on:\n\npatch: https://dashboard.example/x/patch.diff?x=1\n";
  await importMail(
    REPORT,
    { id: "fix", from: "dev@example.org", day: 2, subject: "[PATCH] frob: add b", body: `${tags}\n---\n${diff}` },
    { id: "forward", day: 3, subject: "Forwarded: Re: x", inReplyTo: "report", body: forward + diff },
    { id: "result", day: 4, inReplyTo: "never-archived", body: result },
  );
  const [bug, posting] = [await db.bug.findFirstOrThrow(), await db.posting.findFirstOrThrow()];
  expect(await loadTestRuns(db, [bug.id])).toMatchObject([
    { postingIds: [posting.id], request: { sender: "dev@example.org" } },
  ]);
});

it("dates the news of a bug without a report by the first mail that names it, in either order", async () => {
  const row = `<1> 7       No    ${OTHER.title}\n   https://dashboard.example/bug?extid=${OTHER.extid}\n`;
  const bisection =
    "Bisection is inconclusive: it happens on the oldest release.\n\nsyz repro:      https://dashboard.example/x/repro.syz?x=4\n";
  const mails = [
    { id: "monthly", extid: "list01", day: 2, body: `Hello net maintainers/developers,\n\n${row}` },
    { id: "bisection", extid: OTHER.extid, day: 5, subject: `Re: ${OTHER.title}`, body: bisection },
  ];
  for (const order of [mails, mails.toReversed()]) {
    await emptyDatabase(db);
    for (const mail of order) await importMail(mail);
    expect(await db.event.findMany({ select: { kind: true, newsAt: true }, orderBy: { at: "asc" } })).toEqual([
      { kind: "reported", newsAt: new Date("2026-03-02T12:00:00Z") },
      { kind: "reproducer", newsAt: new Date("2026-03-05T12:00:00Z") },
    ]);
  }
});
