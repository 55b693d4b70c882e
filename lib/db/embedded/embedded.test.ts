import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, rmSync, statfsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { inconsistencies } from "@/lib/testing/consistency";
import { bugLines, useAfterFreeLog } from "@/lib/testing/crash-logs";
import { withBlankDatabase } from "@/lib/testing/empty-database";
import { runCli, startCli } from "@/lib/testing/run-cli";
import { scratchFolder } from "@/lib/testing/scratch";
import { createDatabase } from "../client";
import { inRawTransaction, migrate } from "../migrate";
import { openFolder } from "./open-folder";

const MANY = 900;
const manyBugs = bugLines(Array.from({ length: MANY }, (_, index) => ({ name: `f${index}` })));

async function open(folder: string, isServer = true) {
  const { url, close } = await openFolder(folder, { isServer });
  const db = createDatabase(url);
  return { url, db, close: () => db.$disconnect().then(close) };
}

test("one server owns a folder, on a private socket, and serves many clients and the command line", async () => {
  // Too deep for a socket's path, and with a space in it.
  const folder = join(scratchFolder(), "a folder ".repeat(12).trim());
  const { url, db, close } = await open(folder);
  onTestFinished(close);
  await migrate(url);
  await expect(openFolder(folder, { isServer: true })).rejects.toThrow(/already using/);
  expect(statSync(new URL(url).searchParams.get("host")!).mode & 0o777).toBe(0o700);

  const imported = await runCli(["import", "--data", folder, "--json", "-"], { input: useAfterFreeLog("alpha") });
  expect([imported.jsonLines(), await db.report.count()]).toMatchObject([[{ added: 1 }], 1]);

  // Each client must get its own rows, and a rollback must take no one else's.
  const clients = Array.from({ length: 40 }, (_, number) =>
    db.$transaction(async (tx) => {
      await tx.setting.create({ data: { key: `k${number}`, value: number } });
      expect((await tx.setting.findUniqueOrThrow({ where: { key: `k${number}` } })).value).toBe(number);
      if (number % 4 === 0) throw new Error("rolled back");
    }),
  );
  expect((await Promise.allSettled(clients)).filter((result) => result.status === "rejected")).toHaveLength(10);
  const abandoned = inRawTransaction(url, async (client) => {
    await client.query(`DELETE FROM "Setting"`);
    throw new Error("the client left");
  });
  await expect(abandoned).rejects.toThrow("the client left");
  expect(await db.setting.count()).toBe(30);

  await db.$executeRaw`INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at) VALUES ('x', 'x', 'later', now())`;
  expect(await runCli(["token", "list", "--data", folder])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/newer Oopsdesk/),
  });
});

test("kill -9 during an import keeps what was committed, and importing again completes it", async () => {
  const folder = await withBlankDatabase(scratchFolder({ "bugs.jsonl": manyBugs }));
  const args = ["import", "--data", folder, "--json", join(folder, "bugs.jsonl")];
  const importer = startCli(args);
  onTestFinished(() => void importer.kill("SIGKILL"));
  await expect.poll(() => existsSync(join(folder, "owner.json")), { timeout: 60_000 }).toBe(true);
  const watcher = await open(folder, false);
  await expect
    .poll(() => watcher.db.report.count().catch(() => 0), { timeout: 100_000, interval: 10 })
    .toBeGreaterThan(0);
  importer.kill("SIGKILL");
  await once(importer, "exit");
  await watcher.close();

  const { db, close } = await open(folder);
  onTestFinished(close);
  const kept = await db.report.count();
  expect(kept).toBeGreaterThan(0);
  expect(await inconsistencies(db)).toEqual([]);
  expect((await runCli(args)).jsonLines()).toMatchObject([{ added: MANY - kept, unchanged: kept, rejected: 0 }]);
});

test("a full disk gives a clear message, and the import goes on once there is room", async ({ skip }) => {
  const folder = scratchFolder({ "bugs.jsonl": manyBugs });
  const disk = join(folder, "disk");
  mkdirSync(disk);
  if (spawnSync("mount", ["-t", "tmpfs", "-o", "size=200m", "tmpfs", disk]).status !== 0)
    skip("mounting a small disk needs root");
  onTestFinished(() => void spawnSync("umount", ["--lazy", disk]));
  const importing = (path: string, input?: string) => runCli(["import", "--data", disk, "--json", path], { input });
  await withBlankDatabase(disk);
  await importing("-", useAfterFreeLog("alpha"));
  const { bavail, bsize } = statfsSync(disk);
  writeFileSync(join(disk, "ballast"), Buffer.alloc(bavail * bsize - 2_000_000));

  expect(await importing(join(folder, "bugs.jsonl"))).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/disk is full/),
  });
  rmSync(join(disk, "ballast"));
  expect((await importing(join(folder, "bugs.jsonl"))).status).toBe(0);
  const { db, close } = await open(disk);
  onTestFinished(close);
  expect([await db.report.count(), await inconsistencies(db)]).toEqual([MANY + 1, []]);
});
