import fc from "fast-check";
import { expect, test } from "vitest";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { bugIdOf, clusterOutline } from "@/lib/testing/clusters";
import { bugLines, useAfterFreeLog } from "@/lib/testing/crash-logs";
import { emptyDatabase, importFiles, testDatabase } from "@/lib/testing/database";
import { readLog } from "../clusters/reports";

const db = testDatabase();

const title = (name: string) => `KASAN: slab-use-after-free Read in ${name}`;
const localLine = (name: string, date: string, pid: number) =>
  `${JSON.stringify({ report: useAfterFreeLog(name, { pid }), date })}\n`;
const fixedOn = (date: string, hash = "abcdef123456") => ({ fixCommits: [{ hash, date }] });

test("a log with three crashes is three reports, and is kept byte for byte", async () => {
  const log = Buffer.concat([
    Buffer.from(["alpha", "beta", "alpha"].map((name, pid) => useAfterFreeLog(name, { pid: pid + 10 })).join("")),
    Buffer.from([0, 0xff, 0xfe]),
  ]);
  expect(await importFiles(db, { "console.log": log })).toMatchObject({ added: 3, unchanged: 0, rejected: 0 });
  expect(await clusterOutline(db)).toEqual(["open: alpha×2", "open: beta"]);
  expect(Buffer.from(await readLog(db, (await db.report.findFirstOrThrow()).id))).toEqual(log);
  expect(await importFiles(db, { "renamed.txt": log })).toMatchObject({ added: 0, unchanged: 3 });
});

test("different syzbot ids are different bugs, even with one title and one report", async () => {
  await importFiles(db, { "a.jsonl": bugLines([{ name: "alpha" }, { name: "alpha", id: "b".repeat(20) }]) });
  expect(await clusterOutline(db)).toEqual(["open: alpha", "open: alpha"]);
  expect(await db.log.count()).toBe(1);
});

test("new evidence about a known bug counts as added, once", async () => {
  await importFiles(db, { "a.jsonl": bugLines([{ name: "alpha" }]) });
  const fixed = { "a.jsonl": bugLines([{ name: "alpha", ...fixedOn("2025-04-01") }]) };
  expect(await importFiles(db, fixed)).toMatchObject({ added: 1, unchanged: 0 });
  expect(await importFiles(db, fixed)).toMatchObject({ added: 0, unchanged: 1 });
  expect(await clusterOutline(db)).toEqual(["fixed: alpha"]);
});

test("a report joins the bug that was open at its date, else starts a successor", async () => {
  await importFiles(db, { "a.jsonl": bugLines([{ name: "alpha", ...fixedOn("2025-04-01") }]) });
  await importFiles(db, {
    "b.jsonl":
      localLine("alpha", "2025-04-01T15:00Z", 1) +
      localLine("alpha", "2025-06-01", 2) +
      localLine("alpha", "2025-07-01", 3),
  });
  expect(await clusterOutline(db)).toEqual(["fixed: alpha×2", "open: alpha (2)×2"]);
  expect((await requireCluster(db, await bugIdOf(db, "(2)"))).isRecurrence).toBe(true);
});

test("a local bug's address still works after syzbot's bug of that title takes its reports", async () => {
  const { bugIds } = await importFiles(db, { "crash.log": useAfterFreeLog("alpha", { pid: 7 }) });
  await importFiles(db, { "a.jsonl": bugLines([{ name: "alpha" }]) });
  expect(await requireCluster(db, bugIds[0]!)).toMatchObject({ bugCount: 1, reportCount: 2 });
});

test("damaged reports do not group on their title alone", async () => {
  const cut = (pid: number) => useAfterFreeLog("alpha", { pid }).split("\n").slice(0, 3).join("\n");
  await importFiles(db, {
    "whole.log": useAfterFreeLog("alpha"),
    "one.log": cut(1),
    "two.log": cut(2),
    "two-quoted.log": cut(2).replace(/^/gm, "> "),
  });
  expect(await db.report.count({ where: { corrupted: true } })).toBe(3);
  expect(await clusterOutline(db)).toEqual(["open: alpha", "open: alpha", "open: alpha×2"]);
});

test("any order of arrival gives the same clusters", async () => {
  const lines = [
    bugLines([{ name: "alpha", ...fixedOn("2025-04-01", "abcdef1234567890") }]),
    bugLines([{ name: "beta", fixCommits: [{ hash: "abcdef123456", title: "demo: hold a reference" }] }]),
    bugLines([{ name: "gamma", fixCommits: [{ title: "demo: hold a reference" }], fixEvidence: "dashboard" }]),
    bugLines([{ name: "delta", dupOf: title("gamma") }]),
    bugLines([
      {
        name: "again",
        title: `${title("alpha")} (2)`,
        date: "2025-05-01",
        report: useAfterFreeLog("alpha", { pid: 9 }),
      },
    ]),
    localLine("alpha", "2025-03-15", 1),
    localLine("alpha", "2025-06-01", 2),
    localLine("omega", "2025-06-01", 3),
  ];
  await fc.assert(
    fc.asyncProperty(fc.shuffledSubarray(lines, { minLength: lines.length }), async (order) => {
      await emptyDatabase(db);
      for (const line of order) await importFiles(db, { "one.jsonl": line });
      expect(await clusterOutline(db)).toEqual([
        "fixed: alpha×2 + beta + delta + gamma",
        "open: alpha (2)×2",
        "open: omega",
      ]);
    }),
    { seed: 20, numRuns: 12, endOnFailure: true },
  );
});

test("two imports of one file at once store it once", async () => {
  const file = { "a.jsonl": bugLines(Array.from({ length: 150 }, (_, index) => ({ name: `f${index}` }))) };
  const [first, second] = await Promise.all([importFiles(db, file), importFiles(db, file)]);
  expect(first.added + second.added).toBe(150);
  expect([await db.bug.count(), await db.report.count()]).toEqual([150, 150]);
});
