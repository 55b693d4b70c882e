import { beforeEach, expect, test } from "vitest";
import { bugIdOf } from "@/lib/testing/clusters";
import { bugLines, useAfterFreeLog } from "@/lib/testing/crash-logs";
import { importFiles, testDatabase, testUser } from "@/lib/testing/database";
import { updateAccount } from "../access/account";
import type { Actor } from "../actor";
import { storeRecords } from "../import/store-records";
import { type InboxTab, readInbox } from "./inbox";
import { markInboxSeen, snoozeClusters } from "./put-aside";

const db = testDatabase();
let me: Actor;

const inbox = (tab: InboxTab, actor = me) => readInbox(db, actor, { tab, page: 1, perPage: 50 });
const listed = async (tab: InboxTab, actor = me) =>
  (await inbox(tab, actor)).list.items.map((item) => (item as { title: string }).title.replace(/.* in /, ""));

beforeEach(async () => {
  me = await testUser(db);
  await importFiles(db, {
    "bugs.jsonl": bugLines([
      { name: "reproducible", date: "2025-01-01" },
      { name: "read" },
      { name: "write", report: useAfterFreeLog("write").replace("Read of size", "Write of size") },
      { name: "elsewhere", date: "2024-01-01", subsystems: ["usb"] },
      { name: "done", fixCommits: [{ hash: "abcdef123456" }] },
      { name: "returned", title: "KASAN: slab-use-after-free Read in done (2)" },
    ]),
  });
  await storeRecords(
    db,
    [{ title: "KASAN: slab-use-after-free Read in reproducible", reproducers: [{ language: "c", text: "int main;" }] }],
    { source: "test" },
  );
});

test("new clusters come worst first, then those with a reproducer, in the followed subsystems", async () => {
  expect(await listed("new")).toEqual(["write", "reproducible", "read", "elsewhere"]);
  expect(await listed("back")).toEqual(["done (2)"]);
  await updateAccount(db, me, { subsystems: ["usb"] });
  expect(await listed("new")).toEqual(["elsewhere"]);
});

test("marking as seen hides only what was there to see, and only from that person", async () => {
  const { readAt } = await inbox("new");
  await importFiles(db, { "later.jsonl": bugLines([{ name: "later" }]) });
  await markInboxSeen(db, me, readAt);
  expect(await listed("new")).toEqual(["later"]);
  expect(await listed("new", await testUser(db, "viewer"))).toHaveLength(5);
});

test("a snoozed cluster is new again when the snooze ends, though the inbox was seen meanwhile", async () => {
  await snoozeClusters(db, me, { ids: [await bugIdOf(db, "in write")], days: 7 });
  expect(await listed("new")).not.toContain("write");
  expect(await listed("snoozed")).toEqual(["write"]);
  const seenAt = new Date();
  await markInboxSeen(db, me, seenAt);
  await db.snooze.updateMany({ data: { until: new Date(+seenAt + 1) } });
  expect(await listed("new")).toEqual(["write"]);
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
  expect(await inbox("duplicates")).toMatchObject({ counts: { duplicates: 500 }, duplicatesCapped: true });
});
