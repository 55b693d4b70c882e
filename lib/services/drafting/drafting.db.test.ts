import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { job } from "@/lib/jobs/drafting.job";
import { apiAs } from "@/lib/testing/api";
import { demoCluster, demoDiff, submitted } from "@/lib/testing/candidates";
import { useAfterFreeLog as crashLog } from "@/lib/testing/crash-logs";
import { drainJob, testDatabase, testDatabaseUrl } from "@/lib/testing/database";
import { scratchRepository } from "@/lib/testing/git-repository";
import { jsonReply, patchReply, type ScriptedReply, startModelServer } from "@/lib/testing/model-server";
import { runCli } from "@/lib/testing/run-cli";
import { scratchFolder } from "@/lib/testing/scratch";

const db = testDatabase();
const KEY = "sk-test-0123456789";
const HYPOTHESIS = "HYPOTHESIS 1: Nothing holds the object.";
const FIX = patchReply(1, "demo: hold it", "net/core/demo.c", "\treturn d->n;", "\tdemo_hold(d);\n\treturn d->n;");

afterEach(() => void vi.unstubAllEnvs());

async function setUp(replies: ScriptedReply[]) {
  const server = await startModelServer(replies);
  onTestFinished(server.close);
  const tree = scratchRepository();
  const commit = tree.commit("Add demo", {
    "net/core/demo.c": "int demo_poll(struct demo *d)\n{\n\treturn d->n;\n}\n",
  });
  tree.commit("Go on", {});
  const env = {
    OOPSDESK_MODEL_URL: server.url,
    OOPSDESK_MODEL: "scripted",
    OOPSDESK_MODEL_KEY: KEY,
    OOPSDESK_KERNEL_TREE: tree.folder,
  };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const [id, api] = [await demoCluster(db), await apiAs(db, "maintainer")];
  return {
    id,
    api,
    server,
    commit,
    runs: async () => (await (await api("GET", `/clusters/${id}/drafts`)).json()).items,
  };
}

test("the job drafts at the reproducer's commit, heeds earlier verdicts, and stores a candidate with its cost", async () => {
  const { id, api, server, commit, runs } = await setUp([HYPOTHESIS, FIX]);
  vi.stubEnv("OOPSDESK_DRAFT_TEST", 'grep -qf "$OOPSDESK_REPRODUCER" net/core/demo.c');
  await db.reproducer.create({
    data: { bugId: id, contentHash: "a", language: "c", text: "demo_hold", kernelCommit: commit },
  });
  const earlier = await submitted(api, id, { patch: demoDiff("demo_poll", "guess();") });
  await api("POST", `${earlier}/verdicts`, { verdict: "incorrect", note: "The race is with close." });

  expect((await api("POST", `/clusters/${id}/drafts`, { test: "true" })).status).toBe(400);
  await api("POST", `/clusters/${id}/drafts`);
  expect((await api("POST", `/clusters/${id}/drafts`)).status).toBe(409);
  await drainJob(db, job);

  expect(server.requests[0]!.prompt).toContain("The race is with close.");
  expect(await runs()).toMatchObject([{ status: "drafted", kernelCommit: commit }]);
  expect((await (await api("GET", `/clusters/${id}/candidates`)).json()).candidates[0]).toMatchObject({
    ...{ title: "demo: hold it", origin: "drafted", model: "scripted", hypothesis: "Nothing holds the object." },
    test: { result: "stopped" },
    cost: { generation: { tokens: 2200, bases: ["measured"] } },
  });
});

test("a command that fails still leaves each step and its tokens in the ledger, without the key", async () => {
  const { runs } = await setUp([
    HYPOTHESIS,
    jsonReply(429, { error: { message: `Slow down, ${KEY}` } }, { "retry-after": "2000" }),
  ]);
  const report = join(scratchFolder({ "crash.log": crashLog("demo_poll", { pid: 7 }) }), "crash.log");
  const { status, stderr } = await runCli(["draft", report], { env: { DATABASE_URL: testDatabaseUrl() } });
  expect(status).toBe(1);
  const [run] = await runs();
  expect(run).toMatchObject({
    status: "failed",
    steps: [
      { costEntry: null },
      { costEntry: { inputTokens: 1000 } },
      { failed: true, costEntry: { inputTokens: null } },
    ],
  });
  expect(stderr + JSON.stringify(run)).not.toContain(KEY);
});

test("a run can be stopped while the model thinks", async () => {
  const stop = async () => api("POST", `/drafts/${(await runs())[0].id}/stop`);
  const { id, api, runs } = await setUp([HYPOTHESIS, () => void stop()]);
  await api("POST", `/clusters/${id}/drafts`);
  await drainJob(db, job);
  expect(await runs()).toMatchObject([
    { status: "failed", message: "Stopped by Test maintainer (token).", cost: { tokens: 1100 } },
  ]);
});

test("a run whose process died is ended, not started again", async () => {
  const { id, server, runs } = await setUp([]);
  await db.draftRun.create({
    data: { bugId: id, model: "m", actorName: "A", status: "running", aliveAt: new Date(0) },
  });
  await drainJob(db, job);
  expect([(await runs())[0].status, server.requests]).toEqual(["failed", []]);
});

test("without a model, the route explains what it needs", async () => {
  const { id, api } = await setUp([]);
  vi.stubEnv("OOPSDESK_MODEL_URL", "");
  expect(await (await api("POST", `/clusters/${id}/drafts`)).text()).toContain("OOPSDESK_MODEL_URL");
});
