import { describe, expect, it } from "vitest";
import { job } from "@/lib/jobs/thread-mail.job";
import { parseMessage } from "@/lib/mail/message";
import { refreshSeriesOf } from "@/lib/services/postings/derive-series";
import { getPatches } from "@/lib/services/series/get-patches";
import { apiAs } from "@/lib/testing/api";
import { bugLines, syzbotIdOf, useAfterFreeLog } from "@/lib/testing/crash-logs";
import { drainJob, emptyDatabase, importFiles, testDatabase } from "@/lib/testing/database";
import { mailText, mboxText, patchBody, REVIEWER, sampleDiff, type TestMail } from "@/lib/testing/mail";
import { PATCHWORK } from "@/lib/testing/patchwork";
import { prepareMail } from "./prepare-mail";
import { insertMail } from "./store-mail";

const db = testDatabase();
const importMail = (...mails: TestMail[]) => importFiles(db, { mbox: mboxText(mails) });

const SASHIKO = "Sashiko AI review found 1 potential issue(s) to consider:\n- [High] The widget is freed twice.\n--\n";
const COVER: TestMail = { id: "c", subject: "[PATCH 0/2] widgets" };
const FIRST: TestMail = { id: "p1", subject: "[PATCH 1/2] one", under: ["c"] };
const SECOND: TestMail = { id: "p2", subject: "[PATCH 2/2] two", under: ["c"] };
const HISTORY: TestMail[] = [
  COVER,
  FIRST,
  SECOND,
  { id: "r", subject: "Re: [PATCH 1/2] one", under: ["c", "p1"], hour: 5 },
  { id: "answer", subject: "Re: [PATCH 1/2] one", under: ["r"], hour: 6, from: "Ada Author <ada@example.org>" },
  { id: "ai", subject: "Re: [PATCH 2/2] two", under: ["p2"], hour: 7, from: "sashiko-bot@example.org", body: SASHIKO },
  { id: "v2", subject: "[PATCH v2] widgets", hour: 48 },
  { id: "done", subject: "Re: [PATCH v2] widgets", under: ["v2"], hour: 50, body: "Applied, thanks!" },
];

async function storedSeries() {
  const all = await db.series.findMany({
    include: {
      postings: {
        orderBy: { position: "asc" },
        include: { messages: { orderBy: { messageId: "asc" } }, _count: true },
      },
    },
  });
  return all.map(({ state, postings }) => ({
    state,
    postings: postings.map(({ rootMessageId, state, reviewedPatches, messages, _count }) => ({
      root: rootMessageId,
      state,
      reviewedPatches,
      counts: [_count.patches, _count.findings],
      replies: messages
        .filter(({ role }) => role === "reply")
        .map(({ sender, patchNumber }) => `${sender} ${patchNumber}`),
    })),
  }));
}

const EXPECTED = [
  {
    state: "accepted",
    postings: [
      {
        root: "c@example.org",
        state: "superseded",
        reviewedPatches: [1],
        counts: [2, 1],
        replies: ["bot 2", "author 1", "reviewer 1"],
      },
      { root: "v2@example.org", state: "accepted", reviewedPatches: [1], counts: [1, 0], replies: ["reviewer 1"] },
    ],
  },
];

describe("importing mail", () => {
  it("builds the series at once, and adds nothing the second time", async () => {
    expect(await importMail(...HISTORY)).toMatchObject({ added: 8, unchanged: 0, rejected: 0 });
    expect(await importMail(...HISTORY)).toMatchObject({ added: 0, unchanged: 8 });
    expect(await storedSeries()).toEqual(EXPECTED);
    expect(await db.finding.findMany()).toMatchObject([{ byAi: true, verdict: "unverified", severity: "high" }]);
  });

  it("builds the same series from one message at a time, in any order", async () => {
    for (const order of ["76543210", "42517360"]) {
      await emptyDatabase(db);
      for (const index of order) await importMail(HISTORY[Number(index)]!);
      expect(await storedSeries()).toEqual(EXPECTED);
    }
  });

  it("keeps a posting's id when its cover letter comes late, and its reviews when two turn out to be one", async () => {
    // Sent days apart and with nothing in common but the cover letter that is missing.
    await importMail(FIRST, { ...SECOND, hour: 72 });
    const [kept, absorbed] = await db.posting.findMany({ orderBy: { id: "asc" } });
    await db.review.create({ data: { postingId: absorbed!.id, outcome: "changes_requested", actorName: "Max" } });
    await importMail(COVER);
    expect(await db.series.findMany({ include: { postings: { include: { reviews: true } } } })).toMatchObject([
      {
        state: "changes_requested",
        postings: [{ id: kept!.id, rootMessageId: "c@example.org", complete: true, reviews: [{ actorName: "Max" }] }],
      },
    ]);
  });

  it("reports a malformed message by its line, and stores the rest", async () => {
    const summary = await importFiles(db, {
      box: `${mboxText([COVER])}From mboxrd@z Thu Jan  1 00:00:00 1970\nX-Torn: \0\n\n${mboxText([FIRST])}`,
    });
    expect(summary).toMatchObject({ added: 2, rejections: [{ file: "box", line: 10 }] });
  });

  it("makes a bug of a crash that someone reports by mail, but not of one that a patch or a reply repeats", async () => {
    const body = `My laptop says:\n\n${useAfterFreeLog()}`;
    await importMail(
      { id: "p", subject: "[PATCH] fix", body: patchBody(body) },
      { id: "r", subject: "Re: fix", under: ["p"], body },
    );
    expect(await db.report.count()).toBe(0);
    expect(await importMail({ id: "oops", subject: "Crash on resume", body })).toMatchObject({ added: 1, rejected: 0 });
    expect(await db.report.findMany()).toMatchObject([{ source: "mail", seenAt: new Date("2026-03-02Z") }]);
  });

  it("stores a subject and a reply that are cut in the middle of an emoji", async () => {
    const emoji = "🎉".repeat(600);
    const mails = [
      { id: "p", subject: `[PATCH] x${emoji}` },
      { id: "r", subject: "Re: x", under: ["p"], body: `Applied, ${emoji}` },
    ];
    expect(await importMail(...mails)).toMatchObject({ added: 2, rejected: 0 });
    expect(await db.series.findMany()).toMatchObject([{ state: "accepted" }]);
  });

  it("finishes an interrupted import in the background, and reads mail again when the rules change", async () => {
    const bytes = Buffer.from(mailText({ id: "p", subject: "[PATCH] one" }));
    const mail = prepareMail(await parseMessage(bytes), bytes);
    await db.$transaction((tx) => insertMail(tx, [mail]));
    await drainJob(db, job);
    await db.message.updateMany({ data: { rulesVersion: 0, summary: {} } });
    await db.posting.updateMany({ data: { title: "misread" } });
    await drainJob(db, job);
    expect(await db.series.findMany()).toMatchObject([{ title: "one", state: "new" }]);
  });

  it("lets a decision made here outrank the mail", async () => {
    await importMail({ id: "v2", subject: "[PATCH v2] widgets" });
    const { id } = await db.posting.findFirstOrThrow();
    await db.review.create({ data: { postingId: id, outcome: "rejected", actorName: "Max" } });
    await importMail(HISTORY[7]!);
    expect(await db.posting.findFirst()).toMatchObject({ state: "rejected", appliedSentence: "Applied, thanks!" });
  });
});

describe("a series that names a syzbot bug", () => {
  const bugs = { "bugs.jsonl": bugLines([{ name: "widget" }]) };
  const body = patchBody(`Reported-by: syzbot+${syzbotIdOf("widget")}@syzkaller.appspotmail.com`);
  const mail = { mbox: mboxText([COVER, FIRST, { ...SECOND, body }]) };

  it.each([
    ["bug", [bugs, mail]],
    ["series", [mail, bugs]],
  ])("is its candidate when the %s comes first", async (_name, imports) => {
    for (const files of imports) await importFiles(db, files);
    expect(await db.candidate.findMany()).toMatchObject([{ actorName: null }]);
    expect(await db.cluster.findMany()).toMatchObject([{ status: "fix_pending" }]);
    expect(await db.evidence.findMany()).toMatchObject([{ basis: "posted", commitTitle: "two" }]);
  });

  it("leaves the cluster open again once it is turned down", async () => {
    await importFiles(db, { ...bugs, ...mail });
    const { id } = await db.posting.findFirstOrThrow();
    await db.review.create({ data: { postingId: id, outcome: "start_over", actorName: "Max" } });
    await db.$transaction((tx) => refreshSeriesOf(tx, [id]));
    expect(await db.cluster.findMany()).toMatchObject([{ status: "open", fixTitle: null }]);
  });

  it("stays detached when its next version names the bug again", async () => {
    await importFiles(db, { ...bugs, ...mail });
    const { seriesId, bugId } = await db.candidate.findFirstOrThrow();
    await (await apiAs(db, "maintainer"))("DELETE", `/clusters/${bugId}/candidates/${seriesId}`);
    await importMail({ id: "v2", subject: "[PATCH v2] widgets", hour: 48, body });
    expect(await db.candidate.count()).toBe(0);
    expect(await db.cluster.findMany()).toMatchObject([{ status: "open" }]);
  });
});

it("fills in a Patchwork series as its patch, comments, checks and events arrive", async () => {
  const importJson = (...objects: object[]) => importFiles(db, { "pw.json": JSON.stringify(objects) });
  await importJson(PATCHWORK.check, PATCHWORK.series);
  expect(await db.posting.findMany()).toMatchObject([{ title: "Widget fixes", complete: false }]);
  expect(await importJson(PATCHWORK.patch, PATCHWORK.comment, PATCHWORK.series)).toMatchObject({
    added: 2,
    unchanged: 1,
  });
  const posting = await db.posting.findFirstOrThrow();
  expect(posting).toMatchObject({ complete: true, replyCount: 1, state: "changes_requested" });
  expect((await getPatches(db, posting.id)).patches).toMatchObject([
    { patchwork: { checks: [{ context: "build", state: "fail" }] } },
  ]);
  await importJson(PATCHWORK.accepted);
  expect(await db.series.findMany()).toMatchObject([{ state: "accepted" }]);
});

it("gives a posting back as a thread that imports unchanged, and as patches with their collected tags", async () => {
  const tag = `Reviewed-by: ${REVIEWER}`;
  const mails = [COVER, FIRST, SECOND, { id: "r", subject: "Re: two", under: ["p2"], body: `From me:\n${tag}\n` }];
  await importMail(...mails);
  const { id } = await db.posting.findFirstOrThrow();
  const api = await apiAs(db, "viewer");
  expect(await (await api("GET", `/postings/${id}/thread.mbox`)).text()).toBe(mboxText(mails));
  const patches = await (await api("GET", `/postings/${id}/patches.mbox`)).text();
  expect(patches.split(tag)).toHaveLength(2);
  expect(patches).toContain(
    `<ada@example.org>\n${tag}\nLink: https://patch.msgid.link/p2@example.org\n---\n${sampleDiff()}`,
  );
});
