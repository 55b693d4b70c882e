import { describe, expect, test } from "vitest";
import { OPERATOR } from "@/lib/services/actor";
import { recordReview, withdrawReview } from "@/lib/services/reviews/record-review";
import { apiAs } from "@/lib/testing/api";
import { importFiles, testDatabase, testUser } from "@/lib/testing/database";
import { mboxText, patchBody, sampleDiff } from "@/lib/testing/mail";
import { burdenReport } from "./burden-report";
import { importCosts } from "./import-costs";
import { ledgerCsv } from "./ledger-entries";
import { seriesCost } from "./series-cost";

const db = testDatabase();

const TITLE = "net: widget: free 100% of it";
const twoSubsystems = patchBody("Free it.", sampleDiff() + sampleDiff("drivers/usb/core/hub.c"));
const hundredWords = `> quoted words do not count\n${"word ".repeat(100)}\n`;
const MAILBOX = mboxText([
  { id: "v1", subject: `[PATCH] ${TITLE}`, body: twoSubsystems },
  { id: "r1", subject: `Re: [PATCH] ${TITLE}`, under: ["v1"], hour: 48, body: hundredWords },
  { id: "v2", subject: `[PATCH v2] ${TITLE}`, hour: 72, body: twoSubsystems.replace("kfree", "kvfree") },
  { id: "other", subject: "[PATCH] net: gadget: another matter", hour: 24 * 13 },
]);

async function firstVersion() {
  await importFiles(db, { "list.mbox": MAILBOX });
  return (await db.posting.findUniqueOrThrow({ where: { rootMessageId: "v1@example.org" } })).id;
}

test("a mailbox alone gives days, volume and an estimate, but no generation cost and no ratio", async () => {
  const cost = await seriesCost(db, await firstVersion());
  expect(cost).toMatchObject({
    versions: [
      { lines: 4, work: { mails: 1, words: 100, linesRead: 4 }, elapsed: { turnaround: null, waiting: 2 } },
      { work: { mails: 0 }, elapsed: { turnaround: 1, waiting: 10, stillWaiting: true } },
    ],
    generation: { minutes: { reported: null } },
    review: { minutes: { estimated: 8.48 } },
    timeRatio: null,
  });
  expect(JSON.stringify(cost)).not.toContain("rex@example.org");
});

test("the burden report is reused, but never after something behind it was added, changed or removed", async () => {
  const id = await firstVersion();
  const minutes = async () => (await burdenReport(db, {})).total.review.minutes;
  const reply = { id: "r2", subject: `Re: [PATCH] ${TITLE}`, under: ["v1"], hour: 50, body: hundredWords };
  await importFiles(db, { "reply.mbox": mboxText([reply]) });
  expect((await minutes()).estimated).toBe(16.48);
  await recordReview(db, OPERATOR, { id, outcome: "rejected", minutes: 60 });
  expect((await minutes()).reported).toBe(60);
  await db.costEntry.deleteMany();
  expect((await minutes()).reported).toBeNull();
});

test("a diff that is added today does not make an old archive's series look abandoned", async () => {
  await firstVersion();
  const { asOf } = await burdenReport(db, {});
  await importFiles(db, { "fix.diff": sampleDiff("mm/slub.c") });
  expect(await burdenReport(db, {})).toMatchObject({ asOf, total: { series: 3, neverMergedShare: 0 } });
});

test("a review is priced by the hour, and only its author or an admin withdraws it, minutes and all", async () => {
  const id = await firstVersion();
  const [admin, ada, bo] = [await apiAs(db, "admin"), await testUser(db), await testUser(db, "maintainer", "Bo")];
  const formula = { perMail: 3, perHundredWords: 5, perHundredLines: 12, refit: true };
  await admin("PUT", "/settings/costs", { ...formula, currency: "eur", hourlyRate: "80,50 €" });
  const review = await recordReview(db, ada, { id, outcome: "rejected", minutes: 90, followUpMinutes: 30 });
  expect((await seriesCost(db, id)).review.labour).toBe(161_000_000n);

  await expect(withdrawReview(db, bo, review.id)).rejects.toThrow("or an admin");
  await withdrawReview(db, ada, review.id);
  expect(await db.costEntry.count()).toBe(0);
  expect((await db.posting.findUniqueOrThrow({ where: { id } })).state).toBe("superseded");
});

test.each([
  ["reviews", { outcome: "accepted", minutes: "soon" }, "1.5h or 1h30"],
  ["reviews", { outcome: "accepted", minutes: -1 }, "between 0"],
  ["reviews", { outcome: "accepted", patchNumbers: [2] }, "no patch 2"],
  ["cost-entries", { activity: "writing" }, "minutes, tokens or money"],
  ["cost-entries", { activity: "writing", money: "€5" }, "not in USD"],
  ["cost-entries", { activity: "writing", inputTokens: 1.5 }, "whole number"],
])("%s refuses %j and stores nothing", async (path, body, cause) => {
  const id = await firstVersion();
  const reply = await (await apiAs(db, "maintainer"))("POST", `/postings/${id}/${path}`, body);
  expect((await reply.json()).error.message).toContain(cause);
  expect([await db.review.count(), await db.costEntry.count()]).toEqual([0, 0]);
});

describe("a spreadsheet of past costs", () => {
  const sheet = [
    "Costs so far;;;",
    "Series;Side;Date;Hours;Note",
    `${TITLE.toUpperCase()};review;04.03.2026;1,5;=SUM(A1)`,
    `[PATCH v2] ${TITLE};generation;;0,25;`,
    "https://lore.kernel.org/all/other@example.org/;review;;2;",
    "net: %;review;;1;",
    `${TITLE};review;31.02.2026;1;`,
  ].join("\r\n");

  test("finds series by title, link and date, also when it comes before their mail, and reports the rest", async () => {
    const summary = await importFiles(db, { "a.csv": sheet, "b.mbox": MAILBOX });
    expect(summary.rejections).toEqual([
      { file: "a.csv", line: 6, reason: expect.stringContaining("No series is called") },
      { file: "a.csv", line: 7, reason: expect.stringContaining("not a date") },
    ]);
    const entries = await db.costEntry.findMany({ include: { posting: true }, orderBy: { id: "asc" } });
    expect(entries.map(({ posting, side, minutes }) => [posting.rootMessageId, side, minutes])).toEqual([
      ["v1@example.org", "review", 90],
      ["v2@example.org", "generation", 15],
      ["other@example.org", "review", 120],
    ]);
  });

  test("adds nothing a second time, nor does the ledger's own export, which restores what was removed", async () => {
    await importFiles(db, { "a.csv": sheet, "b.mbox": MAILBOX });
    expect(await importFiles(db, { sheet })).toMatchObject({ added: 0, unchanged: 3 });
    const exported = await ledgerCsv(db);
    expect(exported).toContain(",'=SUM(A1)");
    expect(await importFiles(db, { exported })).toMatchObject({ added: 0, unchanged: 3, rejected: 0 });
    await db.costEntry.deleteMany();
    expect(await importFiles(db, { exported })).toMatchObject({ added: 3, rejected: 0 });
    expect(await db.costEntry.count({ where: { note: "=SUM(A1)", minutes: 90 } })).toBe(1);
  });
});

describe("an edited sheet", () => {
  const sheetOf = (...rows: string[]) => ["Cost id,Series,Review minutes,Generation minutes", ...rows].join("\n");
  const minutes = async () => (await db.costEntry.findMany({ orderBy: { minutes: "asc" } })).map((one) => one.minutes);

  test("replaces the row of the same cost id, with all its entries, and leaves its twin alone", async () => {
    await firstVersion();
    await importFiles(db, { sheet: sheetOf(`01,${TITLE},30,5`, `02,${TITLE},30,5`) });
    const sheet = sheetOf(`1,${TITLE},45,`, `2,${TITLE},30,5`);
    expect(await importFiles(db, { sheet })).toMatchObject({ added: 1, unchanged: 1, rejected: 0 });
    expect(await importFiles(db, { sheet })).toMatchObject({ added: 0, unchanged: 2 });
    expect(await minutes()).toEqual([5, 30, 45]);
  });

  test("may gain its ids after it was imported without them", async () => {
    await firstVersion();
    for (const [id, added] of [
      ["", 1],
      ["a", 0],
      ["", 0],
    ] as const) {
      expect(await importFiles(db, { sheet: sheetOf(`${id},${TITLE},30,5`) })).toMatchObject({ added, rejected: 0 });
    }
    await importFiles(db, { sheet: sheetOf(`A,${TITLE},40,5`) });
    expect(await minutes()).toEqual([5, 40]);
  });

  test("replaces no cost of another series or person, and takes each id once", async () => {
    await firstVersion();
    await importFiles(db, { sheet: sheetOf(`1,${TITLE},30,`, `2,${TITLE},31,`) });
    const sheet = sheetOf("1,net: gadget: another matter,9,", `2,${TITLE},9,`, `2,${TITLE},8,`);
    const { problems } = await importCosts(db, await testUser(db), Buffer.from(sheet));
    expect(problems.map(({ message }) => message)).toEqual([
      expect.stringContaining("another series"),
      expect.stringContaining("Only they or an admin"),
      expect.stringContaining("Line 3 has this cost id too"),
    ]);
    expect(await minutes()).toEqual([30, 31]);
  });

  test("that came from the ledger's export is told that its edit was not taken", async () => {
    await recordReview(db, OPERATOR, { id: await firstVersion(), outcome: "rejected", minutes: 100 / 3 });
    const exported = await ledgerCsv(db);
    expect(await importFiles(db, { exported })).toMatchObject({ unchanged: 1, rejected: 0 });
    const { rejections } = await importFiles(db, { edited: exported.replace(",33.33,", ",50,") });
    expect(rejections).toMatchObject([{ line: 2, reason: expect.stringContaining("stored with other figures") }]);
    expect(await db.costEntry.count()).toBe(1);
  });
});
