import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { packageRoot } from "@/lib/installation";
import { job } from "@/lib/jobs/desk-check.job";
import { parseMessage } from "@/lib/mail/message";
import { apiAs } from "@/lib/testing/api";
import { drainJob, importFiles, testDatabase } from "@/lib/testing/database";
import { mailText, mboxText, patchBody, REVIEWER } from "@/lib/testing/mail";
import { newFile } from "@/lib/testing/patches";
import { scratchFolder } from "@/lib/testing/scratch";
import { priceReview } from "./price-review";
import { deskResults } from "./results";
import { showDeskCheck } from "./show-desk-check";

const db = testDatabase();
const COPIES = readFileSync(join(packageRoot(), "lib/desk-check/fixtures/five-near-copies.mbox"), "utf8");
const SPARE = patchBody("Keep a spare.", newFile("net/core/spare.c", "static int spare;"));

async function imported(mail: string) {
  await importFiles(db, { "list.mbox": mail });
  return (await db.posting.findFirstOrThrow({ orderBy: { id: "desc" } })).id;
}
const resultOf = async (id: number) => (await deskResults(db, [id])).get(id);

test("the job checks each posting, and again when a late patch arrives", async () => {
  const [cover, first, ...rest] = COPIES.split(/^(?=From 0000)/m);
  const id = await imported(`${cover}${first}`);
  await drainJob(db, job);
  expect((await db.deskCheck.findFirstOrThrow()).metrics).toMatchObject({ patches: 1, cloneCopies: 2 });
  await imported(rest.join(""));
  await drainJob(db, job);
  expect((await db.deskCheck.findFirstOrThrow()).metrics).toMatchObject({ patches: 3, cloneCopies: 5 });
  expect(await resultOf(id)).toBe("return");
});

test("a tree that cannot be read is reported, and the diff is checked all the same", async () => {
  vi.stubEnv("OOPSDESK_KERNEL_TREE", scratchFolder());
  onTestFinished(() => void vi.unstubAllEnvs());
  const id = await imported(COPIES);
  await drainJob(db, job);
  expect(await showDeskCheck(db, id)).toMatchObject({
    verdict: "return",
    problem: expect.stringContaining("not a usable git tree"),
  });
});

test("a respin is seen although the earlier version arrives later", async () => {
  const id = await imported(
    mailText({ id: "v2", subject: "[PATCH v2] net: free the widget", hour: 5, body: patchBody() }),
  );
  await drainJob(db, job);
  expect(await resultOf(id)).toBe("pass");
  await imported(mailText({ id: "v1", subject: "[PATCH] net: free the widget", hour: 1, body: patchBody("Free it.") }));
  expect(await showDeskCheck(db, id)).toMatchObject({
    verdict: "pass",
    note: "This version came 4 hours after the one before.",
  });
});

test("a preview changes nothing, and saving does what it showed", async () => {
  const api = await apiAs(db, "maintainer");
  const id = await imported(mailText({ id: "a", subject: "[PATCH] net: keep a spare", body: SPARE }));
  await drainJob(db, job);
  const thresholds = { deadCode: { fail: 1 } };
  expect(await (await api("POST", "/thresholds/net/preview", { thresholds })).json()).toMatchObject({
    now: { returned: 0 },
    proposed: { returned: 1 },
    items: [{ postingId: id, now: "warn", proposed: "return", reasons: ["Pieces of dead code: 1 (returns from 1)"] }],
  });
  await api("PUT", "/thresholds/usb", { thresholds });
  expect(await resultOf(id)).toBe("warn");
  await api("PUT", "/thresholds/net", { thresholds });
  expect(await showDeskCheck(db, id)).toMatchObject({ verdict: "return", thresholdsOf: ["net"] });
  await api("PUT", "/thresholds/net", { thresholds: {} });
  expect(await showDeskCheck(db, id)).toMatchObject({ verdict: "warn", thresholdsOf: [] });
  expect((await api("PUT", "/thresholds/net", { thresholds: { casts: { fail: 0 } } })).status).toBe(400);
});

test("an overrule needs a reason and an objection, outlasts a new run, and can be withdrawn", async () => {
  const api = await apiAs(db, "maintainer");
  const id = await imported(mailText({ id: "a", subject: "[PATCH] net: keep a spare", body: SPARE }));
  const overrule = async (gate: string, reason: string) =>
    (await api("POST", `/postings/${id}/overrules`, { gate, reason })).status;
  expect([await overrule("dead-code", " "), await overrule("casts", "Fine.")]).toEqual([400, 409]);
  expect([await overrule("dead-code", "Used next week."), await overrule("dead-code", "Again.")]).toEqual([200, 409]);
  await db.deskCheck.deleteMany();
  const check = await showDeskCheck(db, id);
  expect([check.verdict, check.gates[1]?.overrule?.reason]).toEqual(["pass", "Used next week."]);
  expect(await (await api("GET", `/postings/${id}/desk-reply?format=text`)).text()).not.toContain("has no effect");
  await api("DELETE", `/postings/${id}/overrules/dead-code`);
  expect(await resultOf(id)).toBe("warn");
});

test("the reply threads, cites what was not overruled, and records its outcome once", async () => {
  const api = await apiAs(db, "maintainer");
  const id = await imported(COPIES);
  await api("POST", `/postings/${id}/overrules`, { gate: "casts", reason: "House style." });
  const eml = await (await api("GET", `/postings/${id}/desk-reply`)).text();
  const mail = await parseMessage(Buffer.from(`From: maintainer@example.org\r\n${eml}`));
  expect(mail).toMatchObject({
    inReplyTo: "tunnel-0@example.org",
    references: ["tunnel-0@example.org"],
    subject: "Re: [PATCH net-next 0/3] tunnel: add mobile behaviours",
    to: [{ address: "author@example.org" }],
    cc: [{ address: "maintainer@example.org" }, { address: "netdev@example.org" }],
  });
  expect(mail.body).toContain("patch 1, net/ipv6/tunnel_encap.c:3: The initial value of hdr");
  expect(mail.body).not.toMatch(/cast|.{73}/);
  expect(await db.review.count()).toBe(0);

  await api("POST", `/postings/${id}/desk-reply`, {});
  await api("POST", `/postings/${id}/desk-reply`, {});
  expect([await db.review.count(), (await db.series.findFirstOrThrow()).state]).toEqual([1, "desk_rejected"]);
  const resend = await (await api("POST", `/postings/${id}/desk-reply`, { kind: "resend" })).json();
  expect(resend.draft.body).toContain("resend it as an RFC");
  expect((await db.series.findFirstOrThrow()).state).toBe("changes_requested");
});

test("the price rests on other reviewed series, and on logged minutes where there are any", async () => {
  const topics = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel", "india"];
  const mails = topics.flatMap((topic, n) => [
    {
      id: topic,
      subject: `[PATCH] ${topic}`,
      from: `${topic} <${topic}@example.org>`,
      body: patchBody(topic, newFile(`net/${topic}.c`, `int ${topic};`)),
    },
    ...(n === 0
      ? []
      : [
          { id: `re-${topic}`, subject: `Re: [PATCH] ${topic}`, from: REVIEWER, under: [topic], hour: 1, body: "Why?" },
        ]),
  ]);
  await imported(mboxText(mails));
  const [fresh, reviewed] = await db.posting.findMany({ orderBy: { title: "asc" } });
  await (await apiAs(db, "maintainer"))("POST", `/postings/${reviewed!.id}/reviews`, {
    outcome: "accepted",
  });
  const logged = { activity: "review", minutes: 90, spentBy: "rex@example.org" };
  await (await apiAs(db, "maintainer"))("POST", `/postings/${reviewed!.id}/cost-entries`, logged);

  const price = await priceReview(db, fresh!.id, new Date("2030-01-01"));
  expect(price.precedents.filter(({ estimated }) => !estimated)).toMatchObject([
    { postingId: reviewed!.id, minutes: 90 },
  ]);
  expect(price.minutes).toMatchObject({ typical: expect.closeTo(3.17), wide: { high: 90 } });
  expect((await priceReview(db, reviewed!.id, new Date("2030-01-01"))).minutes).toBeNull();
  expect((await priceReview(db, fresh!.id, fresh!.postedAt)).precedents).toHaveLength(1);
});
