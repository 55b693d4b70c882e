import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { testDatabase, testDatabaseUrl } from "@/lib/testing/database";
import { scratchRepository } from "@/lib/testing/git-repository";
import { jsonReply, patchReply, type ScriptedReply, startModelServer } from "@/lib/testing/model-server";
import { runCli } from "@/lib/testing/run-cli";
import { scratchFolder } from "@/lib/testing/scratch";

const db = testDatabase();
const FIXTURES = join(import.meta.dirname, "../drafting/fixtures");
const REPRODUCER = join(FIXTURES, "close-then-ask.c");
const BUILD = 'gcc -g -fsanitize=address -I. session.c "$OOPSDESK_REPRODUCER" -o repro';
const source = (name: string) => readFileSync(join(FIXTURES, "session-cache", name), "utf8");

/** A repository with a real use-after-free, and what AddressSanitizer says of it. */
function crashingTree() {
  const tree = scratchRepository();
  tree.commit("Add sessions", { "session.c": source("session.c"), "session.h": source("session.h") });
  const work = scratchFolder();
  execFileSync("gcc", ["-g", "-fsanitize=address", "-I.", "session.c", REPRODUCER, "-o", join(work, "repro")], {
    cwd: tree.folder,
  });
  writeFileSync(join(work, "report.txt"), spawnSync(join(work, "repro")).stderr);
  return { tree, work, report: join(work, "report.txt") };
}

async function modelVariables(replies: ScriptedReply[]) {
  const server = await startModelServer(replies);
  onTestFinished(server.close);
  return {
    server,
    env: {
      OOPSDESK_MODEL_URL: server.url,
      OOPSDESK_MODEL: "scripted",
      OOPSDESK_MODEL_KEY: "",
      DATABASE_URL: testDatabaseUrl(),
    },
  };
}

const snapshot = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => [
    name,
    statSync(join(folder, name)).mtimeMs,
  ]);

test("fixes a real use-after-free in the second round, after AddressSanitizer rejects the first patch", async () => {
  const { tree, work, report } = crashingTree();
  const before = snapshot(tree.folder);
  const { server, env } = await modelVariables([
    "HYPOTHESIS 1: The id is cleared too early.\nHYPOTHESIS 2: malloc() fails.",
    "Nothing shows a failed allocation.\nCHOICE: 1",
    patchReply(1, "session: check the id", "session.c", "\tif (s->id)", "\tif (!s->id)") +
      patchReply(2, "session: keep the id", "session.c", "\ts->id = 0;", ""),
    "HYPOTHESIS 1: The id is still wrong.\nHYPOTHESIS 2: last_used outlives its session.",
    "The first has failed.\nCHOICE: 2",
    patchReply(
      1,
      "session: forget a closed session",
      "session.c",
      "\tfree(s);",
      "\tif (last_used == s)\n\t\tlast_used = NULL;\n\tfree(s);",
    ),
  ]);
  const options = [
    "--tree",
    tree.folder,
    "--reproducer",
    REPRODUCER,
    "--build",
    BUILD,
    "--test",
    "./repro",
    "--runs",
    "2",
  ];
  const { status, stderr, stdout } = await runCli(["draft", report, ...options, "--json"], { env });
  expect(status, stderr).toBe(0);

  const result = JSON.parse(stdout);
  expect(
    result.steps.map((step: { kind: string; failed: boolean }) => `${step.kind}${step.failed ? "!" : ""}`).join(" "),
  ).toBe("source control hypotheses reflection patches apply! apply test! hypotheses reflection patches apply test");
  expect(result.tokens).toEqual({ input: 6000, output: 600, estimated: false });
  expect(result.patch).toMatchObject({
    hypothesis: "last_used outlives its session.",
    warnings: [],
    testRun: { builds: true, control: { crashes: 2, runs: 2 }, patched: { crashes: 0, runs: 2 } },
  });
  expect(server.requests[0]!.prompt).toContain("return last_used ? last_used->id : -1;");
  expect(server.requests[0]!.headers.authorization).toBeUndefined();
  expect(server.requests[3]!.prompt).toMatch(/-\ts->id = 0;[\s\S]*Result: Crashed[\s\S]*heap-use-after-free/);
  expect(await db.costEntry.count({ where: { postingId: result.postingId, inputTokens: 1000 } })).toBe(6);
  expect(snapshot(tree.folder)).toEqual(before);

  writeFileSync(join(work, "fix.patch"), result.patchFile);
  tree.git("am", join(work, "fix.patch"));
  expect(tree.git("log", "-1", "--format=%B")).toBe(
    "session: forget a closed session\n\nlast_used outlives its session.\n\nAssisted-by: LLM",
  );
});

test("a rate limit is one clear line and exit 1", async () => {
  const { tree, report } = crashingTree();
  const { env } = await modelVariables([
    jsonReply(429, { error: { message: "Too many requests" } }, { "retry-after": "2000" }),
  ]);
  const { status, stdout, stderr } = await runCli(["draft", report, "--tree", tree.folder, "--no-record"], { env });
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/oopsdesk: .* rate limit .*\n$/);
});

test("explains what it needs", async () => {
  const { status, stderr } = await runCli(["draft", "crash.log", "--tree", "."], {
    env: { OOPSDESK_MODEL_URL: "", OOPSDESK_MODEL: "" },
  });
  expect(status).toBe(1);
  expect(stderr).toMatch(/OOPSDESK_MODEL_URL: .*\n.*OOPSDESK_MODEL: /);
});
