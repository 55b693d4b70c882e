import { spawn } from "node:child_process";
import { mkdirSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packageRoot } from "@/lib/installation";
import { scratchFolder } from "@/lib/testing/scratch";
import { createTemporaryFolder, removeLeftovers } from "./temporary-folder";

test("a killed process leaves nothing of the input that it was receiving", async () => {
  const temporary = scratchFolder();
  const child = spawn(process.execPath, [join(packageRoot(), "bin/oopsdesk.mjs"), "parse", "-"], {
    env: { ...process.env, TMPDIR: temporary },
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  child.stdin.write("half of a log");
  await expect.poll(() => readdirSync(temporary, { recursive: true }).length, { timeout: 60_000 }).toBe(2);
  child.kill("SIGKILL");
  await expect.poll(() => readdirSync(temporary), { timeout: 10_000 }).toEqual([]);
});

test("what a power cut left is removed, and what is in use or is not ours stays", async () => {
  const parent = scratchFolder({ "notes.txt": "" });
  const inUse = await createTemporaryFolder(parent);
  // Our own process id, as it may have been given out before the restart.
  mkdirSync(join(parent, `oopsdesk-temporary-${process.pid}-1-0-abcdef`));
  await removeLeftovers(parent);
  expect(readdirSync(parent)).toEqual(["notes.txt", basename(inUse)]);
});
