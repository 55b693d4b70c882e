/**
 * Reads a generated repository of 1.4 million commits for 10,000 mailed patches, and then 1,000 new commits (on Linux).
 * Usage: TEST_DATABASE_URL=... npx tsx bench/tree-reading.ts FOLDER
 * The repository is generated in FOLDER the first time, and that run ends there.
 */
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createDatabase, type Database } from "@/lib/db/client";
import { migrate } from "@/lib/db/migrate";
import { formatBytes } from "@/lib/input/limits";
import { openPaths } from "@/lib/input/open-paths";
import { OPERATOR } from "@/lib/services/actor";
import { readTree } from "@/lib/services/fates/read-tree";
import { addTree } from "@/lib/services/fates/trees";
import { runImport } from "@/lib/services/import/run-import";
import { createServerDatabase } from "@/lib/testing/empty-database";
import { COMMITS, generateCommits, isMailed, mailOf } from "./generated-history";

const NEW_COMMITS = 1000;

/** Of this process and of the git processes that it has started. */
function memoryInUse(): number {
  const read = (path: string): string => {
    try {
      return readFileSync(path, "utf8");
    } catch {
      // The process has just ended.
      return "";
    }
  };
  const pids = [process.pid, ...read(`/proc/self/task/${process.pid}/children`).split(" ").filter(Boolean)];
  return pids.reduce<number>(
    (sum, pid) => sum + 1024 * Number(/VmRSS:\s*(\d+)/.exec(read(`/proc/${pid}/status`))?.[1] ?? 0),
    0,
  );
}

async function importMail(db: Database, mailbox: string): Promise<void> {
  const numbers = Array.from({ length: COMMITS + NEW_COMMITS }, (_, index) => index + 1);
  writeFileSync(mailbox, numbers.filter(isMailed).map(mailOf).join(""));
  await runImport(db, OPERATOR, openPaths([mailbox]));
}

async function measure(folder: string, serverUrl: string): Promise<void> {
  const git = (...args: string[]): string => execFileSync("git", ["-C", folder, ...args], { encoding: "utf8" }).trim();
  git("update-ref", "refs/heads/main", "refs/tags/v2.100");
  const database = await createServerDatabase(serverUrl);
  await migrate(database.url);
  const db = createDatabase(database.url);
  try {
    await importMail(db, join(folder, "list.mbox"));
    const { id } = await addTree(db, { name: "mainline", role: "mainline", path: folder, branch: "main" });
    const pass = async (name: string): Promise<void> => {
      let peak = 0;
      const sampler = setInterval(() => {
        peak = Math.max(peak, memoryInUse());
      }, 100);
      const start = performance.now();
      await readTree(db, id, new AbortController().signal);
      const seconds = (performance.now() - start) / 1000;
      clearInterval(sampler);
      const { problem } = await db.tree.findUniqueOrThrow({ where: { id } });
      const found = await db.patch.count({ where: { fate: "merged", commitHash: { not: null } } });
      console.log(
        `${name}: ${seconds.toFixed(1)} s, ${formatBytes(peak)} at most, ${found} of ${await db.patch.count()} patches have their commit. ${problem ?? ""}`,
      );
    };
    await pass("First pass");
    await pass("The pass after it");
    await generateCommits(folder, COMMITS + 1, COMMITS + NEW_COMMITS);
    await pass(`After ${NEW_COMMITS} new commits`);
  } finally {
    await db.$disconnect();
    await database.close();
  }
}

const [given] = process.argv.slice(2);
if (!given || !process.env.TEST_DATABASE_URL) throw new Error("Usage: TEST_DATABASE_URL=... tree-reading.ts FOLDER");
if (existsSync(given)) await measure(resolve(given), process.env.TEST_DATABASE_URL);
else {
  execFileSync("git", ["init", "--quiet", "--bare", "--initial-branch=main", given]);
  await generateCommits(given, 1, COMMITS);
  console.log("Generated. Run it again to measure.");
}
