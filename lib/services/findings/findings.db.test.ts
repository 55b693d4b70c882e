import { describe, expect, test } from "vitest";
import { apiAs } from "@/lib/testing/api";
import { importFiles, testDatabase } from "@/lib/testing/database";
import { mboxText } from "@/lib/testing/mail";
import { sashikoMail, seriesMails } from "@/lib/testing/reviewed-series";

const db = testDatabase();

async function desk(mails) {
  await importFiles(db, { "list.mbox": mboxText(mails) });
  const api = await apiAs(db, "maintainer");
  const call = async (method, path, body?) => {
    const reply = await api(method, path, body);
    expect(reply.ok, await reply.clone().text()).toBe(true);
    return reply.json();
  };
  const { id: postingId } = await db.posting.findFirstOrThrow();
  const claims = await db.finding.findMany({ orderBy: { id: "asc" } });
  return { api, call, postingId, claims };
}

test("two claims that repeat one human finding reproduce it once, and a false human finding is no miss", async () => {
  const { call, postingId, claims } = await desk([
    ...seriesMails("twice", "widget: close once", 1),
    sashikoMail("twice-1", ["[High] It leaks.", "[Low] The buffer stays."]),
  ]);
  const human = [];
  for (const text of ["Leak", "Race", "Typo"])
    human.push(await call("POST", `/postings/${postingId}/findings`, { text, findingClass: "other" }));
  await call("POST", `/findings/${human[2].id}/verdicts`, { verdict: "false", note: "It is spelled so." });
  for (const { id } of claims)
    await call("POST", `/findings/${id}/verdicts`, { verdict: "same_as_human", sameAsId: human[0].id });
  expect((await call("GET", "/ai-review")).total).toMatchObject({
    findings: 2,
    overlap: 0.5,
    unique: 0,
    uniqueWrongShare: null,
  });
});

test("the SRv6 case reads back 22.5% overlap, and 60% of unique findings wrong", async () => {
  const claimed = Array.from({ length: 14 }, (_, index) => `[Medium] Claim number ${index}.`);
  const { api, call, postingId, claims } = await desk([
    ...seriesMails("srv6", "seg6: add mobile behaviours", 7),
    sashikoMail("srv6-2", claimed),
  ]);
  const human = [];
  for (let index = 0; index < 40; index++) {
    const finding = { text: `Human finding ${index}`, findingClass: index < 20 ? "data_path" : "spec" };
    human.push(await call("POST", `/postings/${postingId}/findings`, finding));
  }
  expect((await call("GET", "/ai-review")).total).toMatchObject({ verdicts: { unverified: 14 }, wrongShare: null });

  for (const [index, { id }] of claims.entries()) {
    const unique = { verdict: index < 12 ? "false" : "confirmed", note: "The caller holds the lock." };
    const verdict = index < 9 ? { verdict: "same_as_human", sameAsId: human[index].id } : unique;
    await call("POST", `/findings/${id}/verdicts`, { ...verdict, minutes: 5 });
  }
  await call("POST", `/postings/${postingId}/cost-entries`, {
    activity: "ai_review",
    spentBy: "sashiko",
    money: "$34",
  });
  await call("POST", `/postings/${postingId}/reviews`, { outcome: "start_over", patchNumbers: [1, 2, 3, 4, 5] });

  const report = await call("GET", "/ai-review");
  const figures = { reviewer: "Sashiko", overlap: 0.225, unique: 5, uniqueWrongShare: 0.6, minutesPerConfirmed: 35 };
  expect(report.reviewers).toMatchObject([{ ...figures, humanFindings: 40, cost: { spend: "34000000" } }]);
  expect(report.subsystems).toMatchObject([{ ...figures, subsystem: "net" }]);
  expect(report.classes).toContainEqual(expect.objectContaining({ findingClass: "spec", human: 20, reproduced: 0 }));
  expect(await call("GET", `/postings/${postingId}/reviews`)).toMatchObject({
    patchNumbers: [1, 2, 3, 4, 5, 6, 7],
    reviews: [{ outcome: "start_over", patchNumbers: [1, 2, 3, 4, 5] }],
  });
  expect((await db.series.findFirstOrThrow()).state).toBe("start_over");
  expect((await call("GET", "/burden")).total.neverMergedShare).toBe(1);

  const cases = (await (await api("GET", "/ai-review/cases.jsonl")).text()).trimEnd().split("\n");
  expect(cases).toHaveLength(3);
  expect(JSON.parse(cases[0])).toMatchObject({
    claim: { text: "Claim number 9." },
    patches: [{ number: 2, diff: expect.stringContaining("kfree(widget)") }],
    explanation: "The caller holds the lock.",
  });
});

test("withdrawing a verdict restores the one before, and takes its minutes away", async () => {
  const { api, call, claims } = await desk([...seriesMails("a", "net: a", 1), sashikoMail("a-1", ["[Low] It leaks."])]);
  const judge = (body) => call("POST", `/findings/${claims[0].id}/verdicts`, body);
  await judge({ verdict: "confirmed", minutes: "1h" });
  const { verdictId } = await judge({ verdict: "false", minutes: 5 });
  await call("DELETE", `/finding-verdicts/${verdictId}`);
  expect((await call("GET", "/findings")).items).toMatchObject([{ verdict: "confirmed", checkingMinutes: 60 }]);
  expect((await api("DELETE", `/finding-verdicts/${verdictId}`)).status).toBe(404);
});

test("a finding made from a reply takes its sender and patch, and stays while a verdict rests on it", async () => {
  const reply = { id: "r", subject: "Re: [PATCH 2/2] net: a", under: ["a-0", "a-2"], hour: 2 };
  const { api, call, postingId, claims } = await desk([
    ...seriesMails("a", "net: a", 2),
    reply,
    sashikoMail("a-1", ["[Low] It leaks."]),
  ]);
  const { id: messageId } = await db.message.findFirstOrThrow({ where: { sender: "reviewer" } });
  const { id } = await call("POST", `/postings/${postingId}/findings`, { text: "Why is this safe?", messageId });
  await call("PATCH", `/findings/${id}`, { blocker: true });
  expect((await call("GET", "/findings?reviewer=rex reviewer")).items).toMatchObject([
    { authorName: "Rex Reviewer", patchNumber: 2, byAi: false, blocker: true, severity: "medium" },
  ]);
  expect((await call("GET", "/findings?reviewer=%25")).total).toBe(0);

  const claim = `/findings/${claims[0].id}`;
  expect((await api("POST", `${claim}/verdicts`, { verdict: "same_as_human", sameAsId: claims[0].id })).status).toBe(
    400,
  );
  await call("POST", `${claim}/verdicts`, { verdict: "same_as_human", sameAsId: id });
  expect((await api("DELETE", `/findings/${id}`)).status).toBe(409);
  expect((await api("PATCH", claim, { text: "Other words" })).status).toBe(409);
});

describe("Sashiko's JSON", () => {
  const findings = [
    { problem: "The `lock` leaks.", severity: "High" },
    { problem: "Only the JSON says this.", severity: "Low" },
  ];
  const review = {
    id: 1,
    patch_id: 5,
    inline_review: "commit 1\n\nnet: a, step 1\n",
    output: JSON.stringify({ findings }),
  };
  const usage = { model: "acme-large", tokens_in: 2_000_000, tokens_out: 0, tokens_cached: 0 };
  const json = JSON.stringify({
    patches: [{ id: 5, message_id: "a-1@example.org" }],
    reviews: [{ ...review, ...usage }],
  });
  const mbox = mboxText([...seriesMails("a", "net: a", 1), sashikoMail("a-1", ["[High] The lock leaks."])]);

  test.each([
    ["before", [json, mbox]],
    ["after", [mbox, json]],
  ])("imported %s its mail gives each claim once, and its tokens", async (_, files) => {
    for (const file of files) expect(await importFiles(db, { file })).toMatchObject({ rejected: 0, unchanged: 0 });
    for (const file of files) expect(await importFiles(db, { file })).toMatchObject({ added: 0 });
    const admin = await apiAs(db, "admin");
    await admin("POST", "/prices", { model: "Acme-Large", input: "1.25", output: 10 });
    expect((await (await admin("GET", "/ai-review")).json()).total).toMatchObject({
      verdicts: { unverified: 2 },
      cost: { spend: "2500000" },
    });
    expect(await db.finding.count({ where: { messageId: { not: null }, patchId: { not: null } } })).toBe(1);
  });

  test("a review saved alone finds its patch by title, or says why it cannot", async () => {
    const alone = { "review.json": JSON.stringify({ ...review, ...usage }) };
    expect((await importFiles(db, alone)).rejections).toMatchObject([
      { reason: expect.stringContaining("/api/patchset") },
    ]);
    await importFiles(db, { mbox });
    expect(await importFiles(db, alone)).toMatchObject({ added: 1, rejected: 0 });
    expect(await importFiles(db, { json })).toMatchObject({ added: 0, unchanged: 1 });
  });
});
