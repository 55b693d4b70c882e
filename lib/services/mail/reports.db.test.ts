import fc from "fast-check";
import { expect, it } from "vitest";
import { OPERATOR } from "@/lib/services/actor";
import { reparseLogs } from "@/lib/services/parsing/reparse-logs";
import { search } from "@/lib/services/search/search";
import { bugLines, syzbotIdOf, useAfterFreeLog } from "@/lib/testing/crash-logs";
import { emptyDatabase, importFiles, testDatabase } from "@/lib/testing/database";
import { mboxText, patchBody, REVIEWER, sampleDiff, type TestMail } from "@/lib/testing/mail";
import { bugThreads, unsureMail } from "./mail-threads";
import { threadPendingMail } from "./pending-mail";
import { answerMail, describeBug } from "./report-bug";

const db = testDatabase();
const PAGE = { page: 1, perPage: 50 };
const TICKET = "https://github.com/example/widget/issues/12";
const lore = (id: string) => `https://lore.kernel.org/all/${id}@example.org/`;
const importMail = (...mails: TestMail[]) => importFiles(db, { mbox: mboxText(mails) });

const REPORT = {
  id: "report",
  subject: "[REGRESSION] can: widget: nothing is sent after a resume",
  from: "Rae Porter <rae@example.org>",
  body: `widget_resume() in drivers/net/can/widget.c leaves the queue stopped. I bisected it to\ncommit 0123456789ab ("can: widget: sleep deeper"). See ${TICKET}\n`,
};
const reply = (id: string, body: string) => ({
  id,
  subject: `Re: ${REPORT.subject}`,
  under: ["report"],
  hour: 1,
  from: REVIEWER,
  body,
});
const DIAGNOSIS = reply("diagnosis", "The queue is never woken.\n");
const patch = (id: string, message: string, more = {}) => ({
  id,
  subject: `[PATCH] ${id}: wake the queue`,
  from: `${id} <${id}@example.org>`,
  hour: 2,
  body: patchBody(message, sampleDiff(`net/${id}/core.c`, `${id}();`)),
  ...more,
});

const candidateTitles = async () =>
  (await db.candidate.findMany({ select: { series: true } })).map(({ series }) => series.title.split(":")[0]).sort();

it("makes a bug of a report in words, with the code that it names, and keeps it through a re-parse", async () => {
  expect((await importMail(REPORT, DIAGNOSIS)).bugIds).toHaveLength(1);
  await reparseLogs(db, 0, { apply: true, noiseFrames: [] });
  const bug = await db.bug.findFirstOrThrow({ include: { evidence: true, cluster: true } });
  expect(bug).toMatchObject({
    title: "can: widget: nothing is sent after a resume",
    type: "described",
    frames: ["widget_resume"],
    guiltyFile: "drivers/net/can/widget.c",
    cluster: { status: "open", subsystems: ["can"] },
    evidence: [{ kind: "cause", commitHash: "0123456789ab", commitTitle: "can: widget: sleep deeper" }],
  });
  expect((await bugThreads(db, [bug.id], PAGE)).items).toMatchObject([
    { fromName: "Rae Porter", sender: "reporter", depth: 0 },
    { body: expect.stringContaining("never woken"), sender: "other", depth: 1 },
  ]);
});

it("follows every kind of link, whatever arrives first", { timeout: 60_000 }, async () => {
  const mails = [
    REPORT,
    DIAGNOSIS,
    patch("closes", `Closes: ${lore("report")}`),
    patch("reply", `Link: ${lore("diagnosis").replace("@", "%40")}`),
    patch("ticket", `Closes: ${TICKET}#issuecomment-1`),
    patch("threaded", "Wake it.", { under: ["report"] }),
    patch("watched", "Wake it too."),
    reply("command", `#regzbot monitor:\n${lore("watched")}\n`),
    patch("unrelated", `Closes: ${TICKET}3\n\nIt is not ${lore("report")}`),
  ];
  for (const order of [
    mails,
    mails.toReversed(),
    ...fc.sample(fc.shuffledSubarray(mails, { minLength: 9 }), { seed: 7, numRuns: 2 }),
  ]) {
    await emptyDatabase(db);
    for (const mail of order) await importMail(mail);
    expect(await candidateTitles()).toEqual(["closes", "reply", "threaded", "ticket", "watched"]);
    expect(await db.cluster.findMany()).toMatchObject([{ status: "fix_pending" }]);
  }
});

it("is fixed by the one patch of a series that closes it, once that is applied", async () => {
  const part = (number: number, message: string) => ({
    id: `part${number}`,
    subject: `[PATCH ${number}/2] widget: step ${number}`,
    under: number === 2 ? ["part1"] : [],
    body: patchBody(message, sampleDiff(undefined, `step${number}();`)),
  });
  const applied = {
    id: "applied",
    subject: "Re: [PATCH 1/2] widget",
    under: ["part1"],
    from: REVIEWER,
    hour: 9,
    body: "Series applied, thanks.\n",
  };
  await importMail(part(1, "Tidy."), part(2, `Closes: ${lore("report")}`), applied, REPORT);
  expect(await db.cluster.findMany()).toMatchObject([{ status: "fixed", fixTitle: "widget: step 2" }]);
});

it("obeys regzbot, also from before the report and from another thread", async () => {
  const elsewhere = {
    id: "notes",
    subject: "Re: notes",
    under: ["x"],
    body: `#regzbot report: ${lore("report")}\n#regzbot fix: abcdef012345\n`,
  };
  const twin = { id: "twin", subject: "[BUG] the widget driver is silent", body: "#regzbot title: widget is mute\n" };
  await importMail(elsewhere, reply("dup", `> #regzbot invalid: quoted\n\n#regzbot dup-of: ${lore("twin")}\n`));
  await importMail(REPORT);
  await importMail(twin);
  expect(await db.cluster.findMany()).toMatchObject([{ bugCount: 2, fixHash: "abcdef012345" }]);
  expect(await db.bug.count({ where: { title: "widget is mute" } })).toBe(1);
});

it("asks about what may be a report, once, and leaves the rest as mail", async () => {
  const vague = (id: string) => ({ id, subject: `widget problem ${id}`, body: "The driver fails on my kernel.\n" });
  const mails = [
    vague("yes"),
    vague("no"),
    {
      id: "spam",
      subject: "Problem with your account",
      body: "We noticed an error: your payment failed and was lost.\n",
    },
    {
      id: "news",
      subject: "[ANN] widget-utils 2.0 fixes crashes",
      body: "Bugs in the kernel driver, found by you: errors, leaks.\n",
    },
    { id: "ask", subject: "How to set the widget driver's rate?", body: "I cannot find that in the kernel.\n" },
  ];
  await importMail(...mails);
  const asked = (await unsureMail(db, PAGE)).items;
  expect(asked.map(({ subject }) => subject).sort()).toEqual(["widget problem no", "widget problem yes"]);
  expect(await db.bug.count()).toBe(0);
  for (const { id, subject } of [...asked, ...asked]) await answerMail(db, id, subject.endsWith("yes"));
  await importMail(...mails);
  expect((await unsureMail(db, PAGE)).total).toBe(0);
  expect(await db.bug.findMany()).toMatchObject([{ title: "widget problem yes", reportCount: 1 }]);
});

it("takes a typed description once, links it by its ticket, and reads a crash in one as a crash", async () => {
  await importMail(patch("ticket", `Link: ${TICKET}`));
  const typed = { title: "Mute widget", text: `See ${TICKET}`, private: false };
  expect(await describeBug(db, OPERATOR, typed)).toEqual(await describeBug(db, OPERATOR, typed));
  expect(await candidateTitles()).toEqual(["ticket"]);
  const { bugId: id } = await describeBug(db, OPERATOR, { ...typed, text: useAfterFreeLog("widget_send") });
  expect(await db.bug.findUnique({ where: { id } })).toMatchObject({ type: "use-after-free" });
});

it("finds the reports in mail that was stored without being read for them", async () => {
  await importMail(REPORT, patch("closes", `Closes: ${lore("report")}`));
  await db.$executeRaw`TRUNCATE "Bug", "Cluster", "Log" CASCADE`;
  await db.message.updateMany({ data: { reading: null } });
  await threadPendingMail(db);
  expect(await candidateTitles()).toEqual(["closes"]);
});

it("finds what people paste", async () => {
  await importFiles(db, { "bugs.jsonl": bugLines([{ name: "gadget_send" }]) });
  await importMail(REPORT, DIAGNOSIS, patch("sprocket", "Wake it."), {
    id: "chat",
    subject: "Lunch in Lisbon",
    body: "?",
  });
  const found = async (text: string) => {
    const { clusters, series, mail } = await search(db, OPERATOR, text);
    return [
      ...clusters.map(({ bug }) => bug.title),
      ...series.map(({ title }) => title),
      ...mail.map(({ subject }) => subject),
    ];
  };
  const { title } = await db.bug.findFirstOrThrow({ where: { function: "gadget_send" } });
  for (const text of [syzbotIdOf("gadget_send").slice(0, 8), `Re: [syzbot] [hams?] ${title}`, '"gadget_send"'])
    expect(await found(text), text).toEqual([title]);
  for (const text of ["a/net/sprocket/core.c", "core.c", "widget_close()", '"sprocket"'])
    expect(await found(text), text).toEqual(["sprocket: wake the queue"]);
  for (const text of [`Re: ${REPORT.subject}`, TICKET, "can"])
    expect(await found(text), text).toEqual(["can: widget: nothing is sent after a resume"]);
  expect((await found(lore("diagnosis")))[0]).toBe("can: widget: nothing is sent after a resume");
  expect(await found("RE: lunch in lisbon")).toEqual(["Lunch in Lisbon"]);
  expect((await search(db, OPERATOR, "CAN")).subsystem).toBe("can");
});
