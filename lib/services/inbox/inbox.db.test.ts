import { beforeEach, expect, test } from "vitest";
import { atomFeed, digestText } from "@/lib/activity/news-text";
import type { NewsItem } from "@/lib/db/queries/news";
import { bugIdOf } from "@/lib/testing/clusters";
import { bugLines, syzbotIdOf } from "@/lib/testing/crash-logs";
import { importFiles, testDatabase, testUser } from "@/lib/testing/database";
import { mboxText, patchBody, REVIEWER, sampleDiff, type TestMail } from "@/lib/testing/mail";
import { updateAccount } from "../access/account";
import { addNote, listActivity } from "../activity/activity";
import { assign, involvementIn, watch } from "../activity/involvement";
import type { Actor } from "../actor";
import { clusterQuerySchema, listClusters } from "../clusters/list-clusters";
import { listSuggestions } from "../suggestions/list-suggestions";
import { readDigest, readFeed, replaceFeed } from "./digest";
import { type InboxTab, readInbox } from "./inbox";
import { markSeen, unmarkSeen } from "./news";
import { offeredSubsystems } from "./offered-subsystems";
import { snoozeClusters } from "./put-aside";

const db = testDatabase();
let me: Actor;

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();
const inbox = (tab: InboxTab, actor = me) => readInbox(db, actor, { tab, page: 1, perPage: 50 });
const told = ({ title, reasons }: NewsItem) => `${title.replace(/.* in /, "")}: ${reasons.join(" ")}`;
const listed = async (tab: "news" | "waiting" = "news", actor = me) =>
  ((await inbox(tab, actor)).list.items as NewsItem[]).map(told);
const seeAll = () => markSeen(db, me, { at: new Date() });
const importBugs = (...bugs: Parameters<typeof bugLines>[0]) => importFiles(db, { "bugs.jsonl": bugLines(bugs) });
const importMail = (...mails: TestMail[]) => importFiles(db, { mbox: mboxText(mails) });
const patch = (id: string, hour: number, prefix = "PATCH", name = id) => {
  return {
    id,
    hour,
    subject: `[${prefix}] ${name}`,
    body: patchBody("Why.", sampleDiff(`net/${name}/core.c`, `${id}();`)),
  };
};
const reply = (id: string, under: string[], hour: number, from: string, body = "Why?\n") => {
  return { id, subject: "Re: [PATCH] it", under, hour, from, body };
};

beforeEach(async () => {
  me = await testUser(db);
});

test("recent bugs are news and history is not, and seen is kept for each item and person", async () => {
  await importBugs(
    { name: "old", date: "2024-01-01" },
    { name: "here", date: daysAgo(2), subsystems: ["can"] },
    { name: "elsewhere", date: daysAgo(1), subsystems: ["usb"] },
    { name: "done", date: daysAgo(3), fixCommits: [{ hash: "abcdef123456" }] },
    { name: "returned", date: daysAgo(1), title: "KASAN: slab-use-after-free Read in old (2)" },
  );
  expect(await listed()).toEqual(["old (2): came_back", "elsewhere: new_bug", "here: new_bug"]);
  await updateAccount(db, me, { subsystems: ["can"] });
  const { readAt } = await inbox("news");
  await importBugs({ name: "later", date: daysAgo(0), subsystems: ["can"] });
  const { seenAt } = await markSeen(db, me, { at: readAt });
  expect(await listed()).toEqual(["later: new_bug"]);
  await updateAccount(db, me, { subsystems: [] });
  expect(await listed()).toEqual(["old (2): came_back", "later: new_bug", "elsewhere: new_bug"]);
  expect(await listed("news", await testUser(db, "viewer"))).toHaveLength(4);
  await unmarkSeen(db, me, seenAt);
  expect(await listed()).toHaveLength(4);
});

test("a bug that arrives undated stops being news when it turns out to be old", async () => {
  await importBugs({ name: "known", date: undefined });
  expect(await listed()).toEqual(["known: new_bug"]);
  await importBugs({ name: "known", date: "2024-01-01" });
  expect(await listed()).toEqual([]);
});

test("after all was seen, the next week's mail is the inbox, each row with its reason", async () => {
  const MINE = "Me <me@home.example>";
  await updateAccount(db, me, { addresses: ["me@home.example"] });
  await importMail(
    ...[patch("ancient", -2000), patch("ignored", 0), patch("asked", 1), patch("respun", 2), patch("liked", 3)],
    reply("question", ["asked"], 4, MINE),
    reply("objection", ["respun"], 5, MINE),
  );
  expect(await listed()).toEqual(["liked: new_series", "ignored: new_series"]);
  await seeAll();
  await importMail(
    reply("answer", ["asked", "question"], 200, REVIEWER),
    patch("second", 201, "PATCH v2", "respun"),
    reply("tag", ["liked"], 202, REVIEWER, `Reviewed-by: ${REVIEWER}\n`),
    patch("fresh", 203),
    { ...patch("own", 204), from: MINE },
  );
  expect(await listed()).toEqual(["asked: answer", "liked: ready", "respun: answered_version", "fresh: new_series"]);
  expect(await listed("waiting")).toEqual(["liked: ready", "ignored: overdue"]);
  await importMail(reply("again", ["fresh"], 205, MINE));
  expect(await listed()).toHaveLength(3);
});

test("a seen bug is news again when it gains a patch, or its snooze ends", async () => {
  await importBugs({ name: "known", date: daysAgo(1) }, { name: "sleepy", date: daysAgo(1) });
  await seeAll();
  const body = patchBody(`Reported-by: syzbot+${syzbotIdOf("known")}@syzkaller.appspotmail.com`);
  await importMail({ id: "fix", subject: "[PATCH] fix", body });
  const ids = [await bugIdOf(db, "in sleepy")];
  await snoozeClusters(db, me, { ids, days: 7 });
  expect(await listed()).toEqual(["known: candidate", "fix: new_series"]);
  await seeAll();
  await snoozeClusters(db, me, { ids, days: 0 });
  expect(await listed()).toEqual(["sleepy: woke"]);
});

test("assignments, mentions and watching reach the right person, and an assignment can be undone", async () => {
  await importBugs({ name: "old", date: "2024-01-01" });
  const item = { kind: "cluster", id: await bugIdOf(db, "in old") } as const;
  const [ada, bob] = [await testUser(db, "maintainer", "Ada Byron"), await testUser(db, "viewer", "Bob Byte")];
  await watch(db, bob, { items: [item], watching: true });
  const { before } = await assign(db, ada, { items: [{ ...item, userId: me.userId }] });
  await addNote(db, me, item, "Over to @Ada, not to bob@example.org.");
  expect([await listed(), await listed("news", ada), await listed("news", bob)]).toEqual([
    ["old: assigned"],
    ["old: mention"],
    ["old: watched"],
  ]);
  expect(await listed("waiting")).toEqual(["old: assigned"]);
  const assignedToMe = async () => (await listClusters(db, clusterQuerySchema.parse({ assignee: me.userId }))).total;
  expect(await assignedToMe()).toBe(1);
  await assign(db, ada, { items: before });
  expect(await assignedToMe()).toBe(0);
  const { items } = await listActivity(db, item, { page: 1, perPage: 9 });
  expect(items.map(({ kind }) => kind)).toEqual(["assigned", "note", "assigned", "reported"]);
});

test("Patchwork's delegate is the assignee", async () => {
  await importMail(patch("one", 0));
  const submitter = { email: "author@example.org" };
  const tracked = { msgid: "<one@example.org>", date: "2026-01-01T00:00:00", name: "one", state: "new", submitter };
  await importFiles(db, {
    "patch.json": JSON.stringify({ ...tracked, delegate: { email: "Test.Maintainer@example.org" } }),
  });
  const { id } = await db.series.findFirstOrThrow();
  expect((await involvementIn(db, me, { kind: "series", id })).assignees).toMatchObject([{ id: me.userId }]);
});

test("MAINTAINERS offers a person's subsystems", async () => {
  const sections =
    "CAN\nM:\tMe <Me@home.example>\nS:\tMaintained\nF:\tnet/can/\n\nUSB\nM:\tNot <some@home.example>\nS:\tMaintained\nF:\tdrivers/usb/\n";
  await importFiles(db, { MAINTAINERS: `List of maintainers\n\n${sections}` });
  expect(await offeredSubsystems(db, ["me@home.example"])).toEqual(["can"]);
});

test("the digest and the feed tell the same news as text, and a revoked feed is gone", async () => {
  await importBugs({ name: "x", date: daysAgo(1), title: "WARNING in <b>&" }, { name: "old", date: "2024-01-01" });
  const { items } = await readDigest(db, {});
  expect(digestText(items, "http://desk")).toMatch(
    /^New bug \(1\)\n\n {2}WARNING in <b>&\n.*\n {4}http:\/\/desk\/clusters\/\d+$/,
  );
  expect((await readDigest(db, { since: new Date("2023-01-01") })).total).toBe(2);
  await seeAll();
  expect((await readDigest(db, { address: "test.maintainer@example.org" })).total).toBe(0);
  const { secret } = await replaceFeed(db, me, true);
  expect(atomFeed(await readFeed(db, secret!), "http://desk")).toContain(
    "<title>New bug: WARNING in &#60;b&#62;&#38;</title>",
  );
  await replaceFeed(db, me, false);
  await expect(readFeed(db, secret!)).rejects.toThrow("That feed");
});

test("the count of likely duplicates says when it stops short of them all", async () => {
  expect(await inbox("duplicates")).toMatchObject({ duplicatesCapped: false });
  await importFiles(db, { "many.jsonl": bugLines(Array.from({ length: 40 }, (_, n) => ({ name: `twin_${n}` }))) });
  const twins = await db.bug.findMany({ where: { title: { contains: "twin_" } } });
  const likely = { basis: "ranker", probability: 0.9, priority: 0.9, modelVersion: "test" } as const;
  const data = twins.flatMap(({ id }, n) =>
    twins.slice(n + 1).map((other) => ({ ...likely, bugId: id, otherBugId: other.id })),
  );
  await db.suggestion.createMany({ data });
  expect(data).toHaveLength(780);
  expect(await inbox("duplicates")).toMatchObject({ counts: { duplicates: 150 }, duplicatesCapped: true });
  expect(await listSuggestions(db, me, { page: 4, perPage: 200 })).toMatchObject({ total: 780, isCapped: false });
});
