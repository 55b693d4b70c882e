import { randomBytes } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { job as upkeep } from "@/lib/jobs/upkeep.job";
import { actorOfSession, cookieKey, startSession } from "@/lib/services/access/sessions";
import { checkPassword } from "@/lib/services/access/sign-in";
import { OPERATOR } from "@/lib/services/actor";
import { undoDecision } from "@/lib/services/decisions/undo";
import { loadSample } from "@/lib/services/sample/sample-set";
import { clusterOutline } from "@/lib/testing/clusters";
import { useAfterFreeLog } from "@/lib/testing/crash-logs";
import { importFiles, testDatabase, testDatabaseUrl, testUser } from "@/lib/testing/database";
import { withBlankDatabase } from "@/lib/testing/empty-database";
import { scratchFolder } from "@/lib/testing/scratch";
import { tableDigests } from "@/lib/testing/table-digests";
import { createDatabase, type Database } from "../client";
import { type Connection, openFolder } from "../embedded/open-folder";
import { inRawTransaction } from "../migrate";
import { isBackupDue, writeDailyBackup } from "./daily-backups";
import { restoreBackup } from "./restore-backup";
import { tableRows } from "./table-rows";
import { writeBackup } from "./write-backup";

// The source is the test database, of either kind; the target is always embedded.
const db = testDatabase();
const folder = mkdtempSync(join(tmpdir(), "oopsdesk-test-"));
let target: Connection & { db: Database };
let backup: string;

beforeAll(async () => {
  const connection = await openFolder(await withBlankDatabase(folder), { isServer: true, purpose: "copy" });
  target = { ...connection, db: createDatabase(connection.url) };
});

afterAll(async () => {
  await target.db.$disconnect();
  await target.close();
  rmSync(folder, { recursive: true });
});

async function backUpSomething() {
  await testUser(db);
  await importFiles(db, {
    "odd.log": Buffer.concat([Buffer.from(`${useAfterFreeLog("alpha")}\u2028 "\\`), Buffer.from([0, 0xff])]),
  });
  backup = join(scratchFolder(), "backup.gz");
  await writeBackup(testDatabaseUrl(), backup);
}

function edited(change: (lines: string[]) => string[]) {
  writeFileSync(backup, gzipSync(change(gunzipSync(readFileSync(backup)).toString().trimEnd().split("\n")).join("\n")));
  return backup;
}

test("every row comes back, in both directions, and new ids follow the old", async () => {
  await loadSample(db);
  await db.costEntry.updateMany({ data: { moneyMicros: 9_007_199_254_740_993n } });
  await backUpSomething();
  const original = await tableDigests(db);
  expect(statSync(backup).mode & 0o777).toBe(0o600);

  await restoreBackup(target.url, backup, { replace: true });
  expect(await tableDigests(target.db)).toEqual(original);
  await writeBackup(target.url, backup, folder);
  await restoreBackup(testDatabaseUrl(), backup, { replace: true });
  expect(await tableDigests(db)).toEqual(original);
  expect(await importFiles(target.db, { "new.log": useAfterFreeLog("beta") })).toMatchObject({ added: 1 });
});

test("wide rows leave the database in slices, and come back the same", async () => {
  const text = `"\\\n${"é😀x".repeat(500_000)}`;
  const bytes = randomBytes(3 * 1024 * 1024 + 1);
  await importFiles(db, { "a.log": useAfterFreeLog("alpha") });
  await db.report.updateMany({ data: { text } });
  await db.log.updateMany({ data: { bytes } });
  const longest = await inRawTransaction(testDatabaseUrl(), async (client) => {
    let most = 0;
    for await (const piece of tableRows(client, "Log", "true", { rows: 0 })) most = Math.max(most, piece.length);
    return most;
  });
  expect(longest).toBeLessThan(bytes.length);
  await backUpSomething();
  await restoreBackup(target.url, backup, { replace: true });
  expect(await tableDigests(target.db)).toEqual(await tableDigests(db));
});

test("a backup holds nothing to sign in with", async () => {
  const key = await cookieKey(db);
  const session = await startSession(db, (await testUser(db, "admin")).userId!);
  await backUpSomething();
  expect(gunzipSync(readFileSync(backup)).toString()).not.toContain(key);
  await restoreBackup(target.url, backup, { replace: true });
  expect(await actorOfSession(target.db, session)).toBeNull();
});

test("a server that has run for seconds makes the day's backup, once there is something to keep", async () => {
  vi.spyOn(process, "uptime").mockReturnValue(15);
  onTestFinished(() => void vi.restoreAllMocks());
  const context = { db, dataFolder: folder, signal: new AbortController().signal };
  expect(await upkeep.due(context)).toEqual([]);
  for (const each of [db, target.db]) await importFiles(each, { "a.log": useAfterFreeLog("alpha") });
  expect(await upkeep.due(context)).toEqual(["backup"]);
  await upkeep.run("backup", context);
  expect(await upkeep.due(context)).toEqual([]);
  rmSync(join(folder, "backups"), { recursive: true });
});

test("a refused restore changes nothing", async () => {
  await backUpSomething();
  await importFiles(target.db, { "b.log": useAfterFreeLog("beta") });
  const before = await tableDigests(target.db);
  const whole = readFileSync(backup);
  const replacing = (content: Buffer | ((lines: string[]) => string[])) => {
    writeFileSync(backup, Buffer.isBuffer(content) ? content : whole);
    return restoreBackup(target.url, Buffer.isBuffer(content) ? backup : edited(content), { replace: true });
  };
  const withHeader =
    (change: object) =>
    ([header, ...rest]: string[]) => [JSON.stringify({ ...JSON.parse(header!), ...change }), ...rest];

  await expect(restoreBackup(target.url, backup)).rejects.toThrow(/already holds data/);
  await expect(replacing(whole.subarray(0, -30))).rejects.toThrow(/cut short/);
  await expect(replacing((lines) => lines.slice(0, -1))).rejects.toThrow(/rows are missing/);
  await expect(replacing(Buffer.from("some text"))).rejects.toThrow(/not an Oopsdesk backup/);
  await expect(replacing(withHeader({ version: 2 }))).rejects.toThrow(/newer Oopsdesk/);
  await expect(
    replacing(withHeader({ migrations: [{ name: "29990101000000_future", checksum: "" }] })),
  ).rejects.toThrow(/newer Oopsdesk/);
  expect(await tableDigests(target.db)).toEqual(before);
});

test("daily backups keep only the newest", async () => {
  const write = (path: string) => writeBackup(target.url, path);
  const now = new Date();
  const tomorrow = new Date(+now + 25 * 3_600_000);
  expect(isBackupDue(folder, now)).toBe(true);
  await writeDailyBackup(folder, now, 1, write);
  expect([isBackupDue(folder, now), isBackupDue(folder, tomorrow)]).toEqual([false, true]);
  await writeDailyBackup(folder, tomorrow, 1, write);
  expect(readdirSync(join(folder, "backups"))).toEqual([`oopsdesk-${tomorrow.toISOString().slice(0, 10)}.jsonl.gz`]);
});

// Never regenerate a fixture: each stands for a release whose data must go on opening.
test("the backup that release 0.1 wrote restores whole, and can be worked on", async () => {
  await restoreBackup(target.url, fileURLToPath(new URL("fixtures/release-0.1.jsonl.gz", import.meta.url)), {
    replace: true,
  });
  const { db: restored } = target;
  expect(await clusterOutline(restored)).toEqual([
    "fix_pending: lantern_peer_touch×5 + lantern_queue_xmit×2",
    "fixed: cairn_read_extent×3 + cairn_walk_extents",
    "fixed: kiln_submit_status×2",
    "open: cairn_commit_journal×2",
    "open: kiln_submit_status (2)×2",

    "open: lantern_window_shrink",
  ]);
  expect([await restored.series.count(), await restored.finding.count(), await restored.testRun.count()]).toEqual([
    4, 3, 4,
  ]);
  expect(
    (await restored.costEntry.aggregate({ where: { side: "review" }, _sum: { minutes: true } }))._sum.minutes,
  ).toBe(110);
  expect(
    await checkPassword(restored, "admin@sample.invalid", "invented password", { source: "test", known: false }),
  ).not.toBeNull();
  await undoDecision(restored, OPERATOR, { id: (await restored.decision.findFirstOrThrow()).id });
  expect(await clusterOutline(restored)).toContain("open: lantern_queue_xmit×2");
});
