import { describe, expect, it } from "vitest";
import { parseMessage } from "@/lib/mail/message";
import { SAMPLE_BUG, type SampleMail, sampleMail, sampleReport, sampleReportBody } from "@/lib/testing/syzbot-samples";
import { readSyzbotMail } from "./syzbot-mail";

const PERSON = "Dev <dev@example.org>";
const OTHER_EXTID = "22222222222222222222";
const ids = (id: string) => [{ source: "syzbot", id }];
const COMMIT =
  "commit 0123456789abcdef0123456789abcdef01234567\nAuthor: Dev <dev@example.org>\nDate:   Mon Jan 5 10:00:00 2026 +0000\n\n    frob: add a cache\n";

async function read(mail: Omit<SampleMail, "id">, monthlyReport?: string) {
  return readSyzbotMail(await parseMessage(Buffer.from(sampleMail({ id: "m", ...mail }))), monthlyReport);
}

const reportOf = (record?: { logs?: { bytes: Uint8Array }[] }) => Buffer.from(record!.logs![0]!.bytes).toString();

describe("syzbot's own mail", () => {
  it("gives the report alone, its reproducers and its subsystems, and none of the footer's commands", async () => {
    const [record] = (await read({ subject: "[syzbot] [net?] WARNING in frob_release (2)", body: sampleReportBody() }))
      .records;
    const kernel = {
      kernelCommit: "aaaa1111bbbb",
      kernelRepository: "net-next",
      configUrl: "https://dashboard.example/x/.config?x=2",
    };
    expect(reportOf(record)).toBe(sampleReport());
    expect(record).toMatchObject({
      outsideIds: ids(SAMPLE_BUG.extid),
      title: "WARNING in frob_release (2)",
      firstSeenAt: new Date("2026-03-01T12:00:00Z"),
      evidence: [{ kind: "subsystems", subsystems: ["net"], url: "https://lore.kernel.org/all/m@example.org/" }],
      reproducers: [
        { language: "syz", url: "https://syzkaller.appspot.com/x/repro.syz?x=3", obsolete: false, ...kernel },
        { language: "c", url: "https://syzkaller.appspot.com/x/repro.c?x=4", obsolete: true, ...kernel },
      ],
    });
  });

  it("does not take a reproducer notice for the first sighting", async () => {
    const body = sampleReportBody().replace("Hello,\n\nsyzbot found", "syzbot has found a reproducer for");
    const [record] = (await read({ body })).records;
    expect(record).toMatchObject({ firstSeenAt: undefined, evidence: [], reproducers: [{}, {}] });
    expect(reportOf(record)).toBe(sampleReport());
  });

  it("reads a bisection inside a report, and keeps its Fixes line out of the crash", async () => {
    const body = sampleReportBody().replace(
      /Reported-by: .*/,
      `The issue was bisected to:\n\n${COMMIT}\n$&\nFixes: 0123456789ab ("frob: add a cache")`,
    );
    const [record] = (await read({ subject: SAMPLE_BUG.title, body })).records;
    expect(record?.evidence).toMatchObject([
      { kind: "cause", basis: "bisection", commit: { title: "frob: add a cache" } },
    ]);
    expect(reportOf(record)).toBe(sampleReport());
  });

  it("finds the report and its end among lines with trailing spaces", async () => {
    const [record] = (await read({ body: sampleReportBody().replaceAll("\n", "  \n") })).records;
    expect(reportOf(record).replaceAll("  \n", "\n")).toBe(sampleReport());
  });

  it("finds the bug when a list has rewritten the sender", async () => {
    const { records } = await read({
      from: "syzbot via Frob <frob@example.org>",
      to: "frob@example.org",
      body: sampleReportBody(),
    });
    expect(records).toMatchObject([{ outsideIds: ids(SAMPLE_BUG.extid), logs: [{}] }]);
  });

  it.each([
    [
      `syzbot has bisected this issue to:\n\n${COMMIT}`,
      [{ kind: "cause", commit: { date: new Date("2026-01-05T10:00:00Z") } }],
    ],
    [
      `syzbot suspects this issue was fixed by commit:\n\n${COMMIT}\n#syz fix: frob: add a cache`,
      [{ kind: "fix_bisection" }],
    ],
    [`Bisection is inconclusive: the first bad commit could be any of:\n\n${COMMIT}`, []],
    [
      "Auto-closing this bug as obsolete.\nCrashes did not happen for a while.",
      [{ kind: "closed", reason: "obsolete" }],
    ],
  ])("reads %j", async (body, evidence) => {
    expect((await read({ body })).records).toMatchObject([{ evidence }]);
  });

  const STILL = "has tested the proposed patch but the reproducer is still triggering an issue:\n";
  const FAILED = "tried to test the proposed patch but the build/boot failed:\n\n";
  it.each([
    [
      "has tested the proposed patch and the reproducer did not trigger any issue:\n",
      { patched: { crashes: 0, runs: 1 }, control: null },
    ],
    [`${STILL}WARNING in frob_release`, { patched: { crashes: 1 }, otherCrash: null }],
    [`${STILL}kernel BUG in frob_open`, { patched: { crashes: 1 }, otherCrash: "kernel BUG in frob_open" }],
    [`${FAILED}failed to apply patch:\nHunk #1 FAILED`, { applies: false, patched: null }],
    [`${FAILED}net/frob/core.c:9:2: error: expected ';'`, { applies: true, builds: false }],
    [`${FAILED}the machine did not come up`, { applies: null, builds: null, patched: null }],
  ])("reads the test result %j", async (outcome, run) => {
    const body = `Hello,\n\nsyzbot ${outcome}\n\nTested on:\n\ncommit:         cccc2222 Linux\npatch:          https://dashboard.example/x/patch.diff?x=6\n`;
    const { testResult } = await read({ body, inReplyTo: "request" });
    expect(testResult).toMatchObject({
      run,
      requestId: "request@example.org",
      kernelCommit: "cccc2222",
      extid: SAMPLE_BUG.extid,
    });
  });
});

describe("people's commands", () => {
  it("go to the bug in the address, under a title that the report may replace", async () => {
    const { records } = await read({ from: PERSON, body: `See syzbot+${OTHER_EXTID}@x.example\n#syz invalid` });
    expect(records).toMatchObject([
      {
        outsideIds: ids(SAMPLE_BUG.extid),
        title: SAMPLE_BUG.title,
        titleIsProvisional: true,
        evidence: [{ author: "dev@example.org" }],
      },
    ]);
  });

  it("keep their order within one mail", async () => {
    const [first, second] = (await read({ from: PERSON, body: "#syz undup\n#syz dup: X" })).records[0]!.evidence!;
    expect(first!.statedAt!.getTime()).toBeLessThan(second!.statedAt!.getTime());
  });

  it("take no title from a patch's subject", async () => {
    const { records } = await read({
      from: PERSON,
      subject: "Re: [PATCH v2] frob: fix it",
      body: "#syz fix: frob: fix it",
    });
    expect(records).toMatchObject([{ title: undefined, evidence: [{ kind: "fix" }] }]);
  });

  it("fall back to the subject, but only of a syzbot thread", async () => {
    const mail = { from: PERSON, to: "list@example.org", body: "#syz invalid" };
    expect((await read(mail)).records).toMatchObject([{ title: SAMPLE_BUG.title }]);
    expect((await read({ ...mail, subject: "How to close a bug" })).records).toEqual([]);
  });

  it("count when syzbot forwards them", async () => {
    const body =
      "For archival purposes, forwarding an incoming command email to\nlist@example.org.\n\n***\n\nSubject: Re: [syzbot] X\nAuthor: dev@example.org\n\n#syz dup: Y\n";
    expect((await read({ subject: "Forwarded: Re: [syzbot] X", body })).records).toMatchObject([
      {
        outsideIds: ids(SAMPLE_BUG.extid),
        title: "X",
        evidence: [{ kind: "dup", title: "Y", author: "dev@example.org" }],
      },
    ]);
  });

  it("reach a row of a monthly report, whether it is quoted or not", async () => {
    const table = `Hello net maintainers/developers,\n\nRef Crashes Repro Title\n<1> 40      Yes   WARNING in a\n                  https://dashboard.example/bug?extid=${SAMPLE_BUG.extid}\n<2> 7       No    WARNING in b (3)\n                  https://dashboard.example/bug?extid=${OTHER_EXTID}\n`;
    const subject = "[syzbot] Monthly net report (Mar 2026)";
    const reply = { from: PERSON, extid: "list0123", subject: `Re: ${subject}`, body: "#syz set <2> subsystems: mm\n" };
    const expected = [{ outsideIds: ids(OTHER_EXTID), evidence: [{ subsystems: ["mm"] }] }];
    expect((await read(reply, table)).records).toMatchObject(expected);
    expect((await read({ ...reply, body: `${table.replace(/^/gm, "> ")}\n${reply.body}` })).records).toMatchObject(
      expected,
    );
    expect((await read(reply)).records).toEqual([]);
    expect((await read({ extid: "list0123", subject, body: table })).records.map(({ title }) => title)).toEqual([
      "WARNING in a",
      "WARNING in b (3)",
    ]);
  });
});
