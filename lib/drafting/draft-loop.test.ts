import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import type { Target } from "@/lib/runner/target";
import { scratchRepository } from "@/lib/testing/git-repository";
import { jsonReply, patchReply, type ScriptedReply, startModelServer } from "@/lib/testing/model-server";
import { scratchFolder } from "@/lib/testing/scratch";
import { type DraftRequest, draftPatch } from "./draft-loop";
import { type DraftOverrides, readDraftSettings } from "./settings";

const KEY = "sk-test-0123456789";
const SOURCE = "int ring_pop(struct ring *r)\n{\n\tWARN_ON(!r->used);\n\treturn broken;\n}\n";
const HYPOTHESIS = "HYPOTHESIS 1: The ring is empty.";
const FIX = patchReply(1, "ring: fix it", "ring.c", "\treturn broken;", "\treturn mended;");
const UNTIL_MENDED = "grep -q mended ring.c";
const target: Target = {
  title: "WARNING in ring_pop",
  altTitles: [],
  type: "warning",
  text: "WARNING: CPU: 0 PID: 1 at ring_pop",
  stacks: [{ kind: "crash", label: "", frames: [{ function: "ring_pop", inline: false, noise: false }] }],
};

function ringTree() {
  const tree = scratchRepository();
  tree.commit("Add the ring", { "ring.c": SOURCE, Makefile: "all:\n\tfalse\n" });
  return tree;
}

async function draft(replies: ScriptedReply[], overrides: DraftOverrides = {}, more: Partial<DraftRequest> = {}) {
  const server = await startModelServer(replies);
  onTestFinished(server.close);
  const environment = {
    OOPSDESK_MODEL_URL: server.url,
    OOPSDESK_MODEL: "scripted",
    OOPSDESK_MODEL_KEY: KEY,
    OOPSDESK_MODEL_TIMEOUT: "3",
  };
  const settings = readDraftSettings(environment, {
    tree: overrides.tree ?? ringTree().folder,
    rounds: 1,
    runs: 1,
    ...overrides,
  });
  return { ...(await draftPatch({ target, settings, ...more })), requests: server.requests };
}

test("without a test command, the first patch that applies is the draft and says that it is untested", async () => {
  const { outcome, message, patch } = await draft([HYPOTHESIS, FIX]);
  expect([outcome, patch?.testRun.patched]).toEqual(["drafted", null]);
  expect(message).toContain("untested");
});

test("tries a patch that only deletes the warning after its rivals", async () => {
  const hiding = patchReply(1, "ring: be quiet", "ring.c", "\tWARN_ON(!r->used);", "");
  const { patch } = await draft([HYPOTHESIS, hiding + FIX.replace("PATCH 1", "PATCH 2")]);
  expect(patch?.title).toBe("ring: fix it");
});

test("edits reach only the tree's own source files", async () => {
  const outside = join(scratchFolder({ "other.c": SOURCE }), "other.c");
  const tree = ringTree();
  symlinkSync(outside, join(tree.folder, "link.c"));
  tree.commit("Add a link", {});
  const files = [outside, `../..${outside}`, "link.c", "Makefile", ".git/config", "new.c"];
  const reply = files.map((file, index) => patchReply(index + 1, "stray", file, "\treturn broken;", "x")).join("");
  const { outcome, steps } = await draft([HYPOTHESIS, reply], { tree: tree.folder, patches: 9 });
  expect(outcome).toBe("exhausted");
  expect(steps.filter(({ summary }) => summary.includes("is not a source file"))).toHaveLength(files.length);
  expect(readFileSync(outside, "utf8")).toBe(SOURCE);
});

test("the commands get their files through variables, and no secret", async () => {
  vi.stubEnv("OOPSDESK_MODEL_KEY", KEY);
  vi.stubEnv("DATABASE_URL", "postgres://private");
  onTestFinished(() => void vi.unstubAllEnvs());
  const command = `cat "$OOPSDESK_REPRODUCER" "$OOPSDESK_CONFIG"; echo "$OOPSDESK_PHASE [$OOPSDESK_MODEL_KEY$DATABASE_URL] $OOPSDESK_WORKTREE"; ${UNTIL_MENDED}`;
  const files = { reproducer: { language: "syz" as const, content: "mmap()\n" }, config: "CONFIG_KASAN=y\n" };
  const { steps, outcome } = await draft([HYPOTHESIS, FIX], { test: command }, files);
  const [, worktree] = /^mmap\(\)\nCONFIG_KASAN=y\ncontrol \[\] (.*)/.exec(steps[1]!.detail)!;
  expect([outcome, existsSync(worktree!)]).toEqual(["drafted", false]);
});

test.each([
  [{ test: "true" }, "The control crashed in 0 of 1 run"],
  [{ test: "exit 125" }, "does not build even without a patch"],
  [{ test: "echo 'ring.c:3:1: error: broken'; false" }, "does not build even without a patch"],
  [{ build: "false", test: "false" }, "does not build even without a patch"],
  [{ test: "./no-such-script" }, "could not be started"],
  [{ test: "sleep 60 & sleep 60", testTimeout: 1 }, "timed out after 1 s"],
])("spends no token when the control is useless: %j", async (overrides, expected) => {
  const { outcome, message, requests } = await draft([], overrides);
  expect([outcome, requests.length]).toEqual(["failed", 0]);
  expect(message).toContain(expected);
});

test("a flaky control asks for more clean runs", async () => {
  const { patch } = await draft([HYPOTHESIS, FIX], { test: `test $OOPSDESK_RUN != 1 || ${UNTIL_MENDED}`, runs: 2 });
  expect(patch?.testRun).toMatchObject({ control: { crashes: 1, runs: 2 }, patched: { crashes: 0, runs: 5 } });
});

test("a patch that hangs has not passed", async () => {
  const { outcome, steps } = await draft([HYPOTHESIS, FIX], { test: `${UNTIL_MENDED} && sleep 60`, testTimeout: 1 });
  expect([outcome, steps.at(-1)?.summary]).toEqual(["exhausted", "Patch 1: The test command timed out after 1 s."]);
});

test("stops at the budget of rounds, and tests no patch twice", async () => {
  const { message, steps } = await draft([HYPOTHESIS, FIX, HYPOTHESIS, FIX], { test: "false", rounds: 2 });
  expect(message).toContain("budget of 2 rounds");
  expect(steps.filter(({ kind }) => kind === "test")).toHaveLength(1);
});

test("stops before a request that the token budget cannot pay for", async () => {
  const { outcome, message, requests } = await draft([HYPOTHESIS, FIX], { tokens: 1500 });
  expect([outcome, requests.length]).toEqual(["exhausted", 1]);
  expect(message).toContain("1100 of 1500");
  expect(requests[0]!.body.max_tokens).toBeLessThan(1500);
});

test("asks again after one unreadable reply, and pays for both", async () => {
  const { outcome, steps } = await draft(["Hello!", HYPOTHESIS, FIX]);
  expect(outcome).toBe("drafted");
  expect(steps[1]).toMatchObject({ kind: "hypotheses", failed: true, usage: { input: 1000, output: 100 } });
});

test.each<[string, ScriptedReply[], string]>([
  ["prose", ["No.", `Still no. ${KEY}`], "Bad reply"],
  ["a web page", [(response) => response.end("<html>")], "not a complete chat completion"],
  [
    "a rate limit",
    [jsonReply(429, { error: { message: `Slow down, ${KEY}` } }, { "retry-after": "2000" })],
    "Try again in 2000 s",
  ],
  ["a refused key", [jsonReply(401, { error: { message: `Wrong key ${KEY}` } })], "Check OOPSDESK_MODEL_KEY"],
  [
    "a server error",
    Array(5).fill(jsonReply(503, { error: { message: "Loading model" } }, { "retry-after": "0" })),
    "503 Loading model",
  ],
  ["a dropped connection", [(response) => response.destroy()], "cannot be reached"],
  [
    "a body that never ends",
    [(response) => response.writeHead(200, { "content-type": "application/json" }).write("{")],
    "timed out",
  ],
])("%s fails clearly, and keeps the cost so far and the key to itself", async (_, replies, expected) => {
  const { requests, ...result } = await draft([HYPOTHESIS, ...replies]);
  expect(result.outcome).toBe("failed");
  expect(result.message).toContain(expected);
  expect(result.steps[1]?.usage).toMatchObject({ input: 1000, estimated: false });
  expect(result.steps.at(-1)).toMatchObject({ kind: "patches", failed: true });
  expect(JSON.stringify(result)).not.toContain(KEY);
  expect(requests[0]!.headers.authorization).toBe(`Bearer ${KEY}`);
});

test("marks token counts as estimated when the server gives none", async () => {
  const { steps } = await draft([jsonReply(200, { choices: [{ message: { content: HYPOTHESIS } }] }), FIX]);
  expect(steps[1]?.usage).toMatchObject({ estimated: true, output: 13 });
});

test("counts reasoning tokens that a server gives only in its total", async () => {
  const usage = { prompt_tokens: 2000, completion_tokens: 100, total_tokens: 8100 };
  const { steps } = await draft([jsonReply(200, { choices: [{ message: { content: HYPOTHESIS } }], usage }), FIX]);
  expect(steps[1]?.usage).toMatchObject({ input: 2000, output: 6100 });
});

test("uses max_completion_tokens for a server that insists on it", async () => {
  const refusal = jsonReply(400, { error: { message: "Use 'max_completion_tokens' instead." } });
  const { outcome, requests } = await draft([refusal, HYPOTHESIS, FIX]);
  expect([outcome, requests[2]!.body.max_completion_tokens]).toEqual(["drafted", 4096]);
});

test("an interruption ends the running command", async () => {
  const stopping = new AbortController();
  const onStep = () => void setTimeout(() => stopping.abort(), 100);
  expect((await draft([], { test: "sleep 600" }, { stop: stopping.signal, onStep })).message).toBe(
    "Drafting was interrupted.",
  );
});

test("names a wrong tree or commit", async () => {
  const other = scratchRepository();
  other.commit("Start", { "other.c": "int other(void)\n{\n}\n" });
  expect((await draft([], { tree: other.folder })).message).toContain("none of the functions in the stacks (ring_pop)");
  expect((await draft([], { tree: scratchFolder() })).message).toContain("not a usable git tree");
  expect((await draft([], {}, { revision: "v9.9" })).message).toContain("has no commit v9.9");
});

test("works on a shallow clone", async () => {
  const tree = ringTree();
  tree.commit("Add notes", { NOTES: "" });
  const shallow = join(scratchFolder(), "shallow");
  tree.git("clone", "--quiet", "--depth=1", `file://${tree.folder}`, shallow);
  expect((await draft([HYPOTHESIS, FIX], { tree: shallow })).outcome).toBe("drafted");
});
