import { expect, test } from "vitest";
import { storeRecords } from "@/lib/services/reports/store-records";
import { apiAs } from "@/lib/testing/api";
import { reportWith } from "@/lib/testing/crash-fixtures";
import { emptyDatabase, importFiles, testDatabase } from "@/lib/testing/database";

const db = testDatabase();
const FAULT = "Oops: divide error: 0000 [#1]";
const crash = (...functions: string[]) => reportWith(FAULT, ...functions);
const bugs = async () =>
  (await db.bug.findMany({ where: { absorbedById: null }, orderBy: { title: "asc" } })).map(
    ({ title, reportCount }) => `${title} ×${reportCount}`,
  );
const store = (record: object) => storeRecords(db, [record], { source: "test" });
const logs = (text: string) => [{ bytes: Buffer.from(text) }];

test("line ends and blank lines around a log do not make it another", async () => {
  const log = crash("tern_up");
  await importFiles(db, { first: `${log}\n` });
  for (const again of [log, log.trimEnd(), `\n${log}\n\n`, `\ufeff${log.replaceAll("\n", "\r\n")}`])
    expect(await importFiles(db, { again })).toMatchObject({ added: 0, unchanged: 1 });
});

test("journalctl -o json-pretty is a log", async () => {
  const entries = crash("tern_up")
    .split("\n")
    .map((MESSAGE) => JSON.stringify({ _BOOT_ID: "1f", PRIORITY: "4", MESSAGE }, null, "\t"));
  await importFiles(db, { "journal.json": entries.join("\n") });
  expect(await bugs()).toEqual(["divide error in tern_up ×1"]);
});

test.each([
  ["an older kernel", "6.8.0", "", false],
  ["a kernel of unknown age", "syzkaller", "", false],
  ["a newer kernel", "6.18.0", "", true],
  ["an older kernel, on a later day", "6.8.0", "&date=2025-09-01", true],
])("a fixed crash pasted from %s, in either order", async (_, version, date, cameBack) => {
  const fixCommits = [{ hash: "abcdef123456", date: "2025-04-01" }];
  const fixed = JSON.stringify({ id: "a".repeat(20), date: "2025-03-01", report: crash("tern_up"), fixCommits });
  const paste = async () => {
    const body = crash("tern_up", "tern_open").replace("6.12.0", version);
    expect((await (await apiAs(db, "maintainer"))("POST", `/reports?name=paste${date}`, body)).status).toBe(200);
  };
  const steps = [() => importFiles(db, { fixed }), paste];
  for (const order of [steps, steps.toReversed()]) {
    await emptyDatabase(db);
    for (const step of order) await step();
    const clusters = await db.cluster.findMany({ where: { reportCount: { gt: 0 } }, orderBy: { firstSeenAt: "asc" } });
    expect(clusters.map(({ status }) => status)).toEqual(cameBack ? ["fixed", "open"] : ["fixed"]);
    expect(clusters[0]!.lastSeenAt).toEqual(new Date("2025-03-01"));
  }
});

test("a report with the titles of two bugs makes them one, whenever it comes", async () => {
  const records = [
    { title: "WARNING in a", logs: logs("one"), reproducers: [{ language: "c", text: "int a;" }] },
    { title: "WARNING in b", logs: logs("two"), reproducers: [{ language: "c", text: "int b;" }] },
    { title: "WARNING in a", altTitles: ["WARNING in b"], logs: logs("three") },
  ];
  for (const order of [records, records.toReversed()]) {
    await emptyDatabase(db);
    for (const record of order) await store(record);
    expect(await bugs()).toEqual(["WARNING in a ×3"]);
    expect(await db.bug.count({ where: { reproducers: { some: {} } } })).toBe(1);
  }
});

test("syzbot's title for a crash in a helper joins syzbot's bug, and never two of ours", async () => {
  await importFiles(db, { a: crash("idr_find", "tern_up"), b: crash("idr_find", "lamp_up") });
  expect(await bugs()).toEqual(["divide error in lamp_up ×1", "divide error in tern_up ×1"]);
  const theirs = { outsideIds: [{ source: "syzbot", id: "a".repeat(20) }], title: "divide error in idr_find" };
  await store(theirs);
  expect(await bugs()).toEqual(["divide error in idr_find ×2"]);
  await store({ ...theirs, logs: logs(crash("idr_find", "tern_up", "tern_open")) });
  expect(await bugs()).toEqual(["divide error in idr_find ×2", "divide error in lamp_up ×1"]);
});
