import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { isSuspended } from "@/lib/input/process-state";
import { inconsistencies } from "@/lib/testing/consistency";
import { bugLines } from "@/lib/testing/crash-logs";
import { withBlankDatabase } from "@/lib/testing/empty-database";
import { startCli } from "@/lib/testing/run-cli";
import { scratchFolder } from "@/lib/testing/scratch";
import { createDatabase } from "../client";
import { describeOutage } from "../failure";
import { openFolder } from "./open-folder";

const SOON = { timeout: 60_000, interval: 10 };

async function serving(folder: string) {
  const { url, close } = await openFolder(await withBlankDatabase(folder), { isServer: true });
  const db = createDatabase(url);
  onTestFinished(() => db.$disconnect().then(close));
  return { url, db };
}

function watched(child: ChildProcessWithoutNullStreams) {
  onTestFinished(() => void child.kill("SIGKILL"));
  return Object.assign(child, { exited: once(child, "exit") });
}

const start = (...args: string[]) => watched(spawn(process.execPath, args));
const command = (...args: string[]) => watched(startCli(args));

const HOLDS_A_TRANSACTION = `
  const client = new (require("pg").Client)(process.argv[1].replace(/oopsdesk-\\d+&/, "oopsdesk-" + process.pid + "&"));
  client.on("error", () => process.exit(1)).connect()
    .then(() => client.query('BEGIN; INSERT INTO "Setting" VALUES (' + process.pid + ", '1', now())"))
    .then(() => console.log("holding"));
  process.stdin.on("data", () => client.query("COMMIT").then(() => process.exit(0)));`;

test("a command that is slow, suspended or killed holds up nobody for good, and leaves nothing behind", async () => {
  const MANY = 700;
  const folder = scratchFolder({ "bugs.jsonl": bugLines(Array.from({ length: MANY }, (_, n) => ({ name: `f${n}` }))) });
  const { url, db } = await serving(folder);

  // Silent for longer than the gateway's checks, as a backup is while it copies.
  const slow = start("-e", HOLDS_A_TRANSACTION, url);
  await once(slow.stdout, "data");
  expect(await Promise.all([db.setting.count(), sleep(2500).then(() => slow.stdin.write("\n"))])).toContain(1);

  const stopped = start("-e", HOLDS_A_TRANSACTION, url);
  await once(stopped.stdout, "data");
  stopped.kill("SIGSTOP");
  expect(await db.setting.count()).toBe(1);

  const importer = command("import", "--data", folder, join(folder, "bugs.jsonl"));
  await expect.poll(() => db.report.count(), SOON).toBeGreaterThan(0);
  importer.kill("SIGTSTP");
  await expect.poll(() => isSuspended(importer.pid!), SOON).toBe(true);
  expect(await db.report.count()).toBeLessThan(MANY);
  importer.kill("SIGCONT");
  expect([(await importer.exited)[0], await db.report.count(), await inconsistencies(db)]).toEqual([0, MANY, []]);

  const before = readdirSync(folder);
  const backup = command("backup", "--data", folder, join(folder, "backup.gz"));
  await expect.poll(() => readdirSync(folder).join(), SOON).toMatch(/temporary.*temporary/);
  backup.kill("SIGKILL");
  await expect.poll(() => readdirSync(folder), SOON).toEqual(before);
});

test("with no room for another log segment, the database says so, and works again once there is room", async ({
  skip,
}) => {
  const disk = scratchFolder();
  if (spawnSync("mount", ["-t", "tmpfs", "-o", "size=150m", "tmpfs", disk]).status !== 0)
    skip("mounting a small disk needs root");
  onTestFinished(() => void spawnSync("umount", ["--lazy", disk]));
  const { db } = await serving(disk);
  await db.setting.create({ data: { key: "kept", value: 1 } });
  const { bavail, bsize } = statfsSync(disk);
  writeFileSync(join(disk, "ballast"), Buffer.alloc(bavail * bsize - 4_000_000));

  // Fills the log and no table.
  const filling = db.$executeRaw`SELECT pg_logical_emit_message(true, 'test', repeat('x', 40000000))`;
  expect(await filling.catch(describeOutage)).toMatch(/disk is full/);
  rmSync(join(disk, "ballast"));
  await expect.poll(() => db.setting.count().catch(String), { ...SOON, interval: 200 }).toBe(1);
  await db.setting.create({ data: { key: "later", value: 2 } });
});
