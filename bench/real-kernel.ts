// Runs the real runner on one kernel bug, checks each answer and times it.
// Usage: npx tsx bench/real-kernel.ts TREE FIX.diff REPRODUCER.c CONFIG, where TREE's head has the bug.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createPatch, parsePatch } from "diff";
import { createTemporaryFolder } from "@/lib/input/temporary-folder";
import { patchReply, startModelServer } from "@/lib/testing/model-server";
import { type CliOptions, runCli } from "@/lib/testing/run-cli";

const [tree, fixPath, reproducer, config] = process.argv.slice(2);
assert(tree && fixPath && reproducer && config, "Give a tree, a fix, a reproducer and a config.");
const given = ["--tree", tree, "--reproducer", reproducer, "--config", config];

const fix = readFileSync(fixPath, "utf8");
const [change] = parsePatch(fix);
const file = change?.newFileName?.replace(/^b\//, "") ?? "";
const source = execFileSync("git", ["-C", tree, "show", `HEAD:${file}`], { encoding: "utf8" });

function withFirstLine(line: string): string {
  const hunks = createPatch(file, source, `${line}\n${source}`);
  return `--- a/${file}\n+++ b/${file}\n${hunks.slice(hunks.indexOf("@@"))}`;
}

async function timed(
  name: string,
  args: string[],
  options: CliOptions,
  field: string,
  expected: string,
): Promise<void> {
  const startedAt = performance.now();
  const { stdout, stderr } = await runCli([...args, ...given], options);
  const answer = JSON.parse(stdout || "{}");
  assert.equal(answer[field], expected, stderr);
  const seconds = Math.round((performance.now() - startedAt) / 1000);
  console.log(`${name}: ${seconds} s. ${answer.reason ?? answer.message} ${answer.controlTitle ?? ""}`);
}

/** The fix's first hunk, as a model would write it. */
function scriptedFix(): string {
  const lines = change?.hunks[0]?.lines ?? [];
  const without = (sign: string): string =>
    lines.flatMap((line) => (line.startsWith(sign) ? [] : line.slice(1))).join("\n");
  return patchReply(1, "Fix the crash", file, without("+"), without("-"));
}

const scratch = await createTemporaryFolder(tmpdir());
const consoles = join(scratch, "consoles");
await timed("The fix", ["try", "-", "--log", consoles], { input: fix }, "result", "stopped");
await timed("A comment", ["try", "-"], { input: withFirstLine("/* Nothing changes. */") }, "result", "still_crashes");
await timed("A syntax error", ["try", "-"], { input: withFirstLine("not C;;(") }, "result", "does_not_build");

const model = await startModelServer(["HYPOTHESIS 1: It is what the fix says.", scriptedFix()]);
const env = { OOPSDESK_MODEL_URL: model.url, OOPSDESK_MODEL: "scripted" };
await timed("Drafting", ["draft", consoles, "--no-record", "--json"], { env }, "outcome", "drafted");
model.close();
rmSync(scratch, { recursive: true });
