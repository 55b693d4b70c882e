import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { job } from "@/lib/jobs/tests.job";
import { apiAs } from "@/lib/testing/api";
import { demoCluster, submitted } from "@/lib/testing/candidates";
import { drainJob, testDatabase } from "@/lib/testing/database";
import { STAND_IN, standInDiff, standInKernel } from "@/lib/testing/stand-in-kernel";

const db = testDatabase();
const FILES = { text: STAND_IN.reproducer, configText: STAND_IN.config };

afterEach(() => void vi.unstubAllEnvs());

async function setUp() {
  for (const [name, value] of Object.entries(standInKernel().env)) vi.stubEnv(name, value);
  const api = await apiAs(db, "maintainer");
  const id = await demoCluster(db, "demo_poll", { title: `${STAND_IN.title} (6)` });
  const json = async (...request: Parameters<typeof api>) => (await api(...request)).json();
  await api("POST", `/bugs/${id}/reproducers`, FILES);
  const submit = (line: string, as = api) => submitted(as, id, { title: `demo: ${line}`, patch: standInDiff(line) });
  return { id, api, json, submit };
}

test("tests all rivals, and keeps each one's steps and console", async () => {
  const { id, api, json, submit } = await setUp();
  for (const line of ["clean", "crash /* */"]) await submit(line);
  const { testIds } = await json("POST", `/clusters/${id}/tests`);
  expect(await json("POST", `/clusters/${id}/tests`)).toEqual({ testIds });
  await drainJob(db, job);
  const [fix, comment] = [await json("GET", `/tests/${testIds[0]}`), await json("GET", `/tests/${testIds[1]}`)];
  expect([fix, comment]).toMatchObject([
    { status: "done", result: "stopped", steps: { length: 3 } },
    { status: "done", result: "still_crashes" },
  ]);
  expect(await (await api("GET", `/test-runs/${fix.runs[0].id}/log`)).text()).toMatch(
    /status 0[\s\S]*Control[\s\S]*remove_proc_entry/,
  );
});

test("a patch has not stopped a cluster while one of its bugs could not be tested", async () => {
  const { id, api, json, submit } = await setUp();
  const otherId = await demoCluster(db, "demo_other");
  await db.reproducer.create({ data: { bugId: otherId, contentHash: "a", language: "syz", text: "mmap()" } });
  expect((await api("POST", `/clusters/${id}/same`, { otherId })).status).toBe(200);
  const { testId } = await json("POST", `${await submit("clean")}/tests`);
  await drainJob(db, job);
  expect(await json("GET", `/tests/${testId}`)).toMatchObject({
    result: "inconclusive",
    runs: [{ result: "stopped" }, { result: "could_not_test", reason: expect.stringContaining("only C reproducers") }],
  });
  expect((await json("GET", `/clusters/${id}/candidates`)).candidates[0].test.result).toBe("inconclusive");
});

test("an agent queues tests only when allowed, of its own patches, and up to the limit", async () => {
  const { submit } = await setUp();
  const [agent, admin] = [await apiAs(db, "agent"), await apiAs(db, "admin")];
  const [first, second, others] = [
    await submit("clean", agent),
    await submit("clean /* */", agent),
    await submit("other"),
  ];
  const ask = (path: string) => agent("POST", `${path}/tests`);
  expect((await ask(first)).status).toBe(403);
  await admin("PUT", "/settings/agent-tests", { limit: 1 });
  const { testId } = await (await ask(first)).json();
  expect([(await ask(second)).status, (await ask(others)).status]).toEqual([429, 403]);
  await drainJob(db, job);
  expect(await (await agent("GET", `/tests/${testId}`)).json()).toMatchObject({ result: "stopped" });
  expect((await ask(second)).status).toBe(200);
});

test("a running test can be stopped, and records no run", async () => {
  const { api, json, submit } = await setUp();
  vi.stubEnv("OOPSDESK_DRAFT_TEST", "sleep 600");
  const { testId } = await json("POST", `${await submit("clean")}/tests`);
  const running = drainJob(db, job);
  await vi.waitFor(async () => expect((await json("GET", `/tests/${testId}`)).message).toContain("Running"), 20_000);
  await api("POST", `/tests/${testId}/stop`);
  await running;
  expect(await json("GET", `/tests/${testId}`)).toMatchObject({ status: "stopped", result: null, runs: [] });
});

test("a process without a tree leaves a test waiting, and one whose worker died is ended", async () => {
  const { json, submit } = await setUp();
  const { testId } = await json("POST", `${await submit("clean")}/tests`);
  const tree = process.env.OOPSDESK_KERNEL_TREE;
  vi.stubEnv("OOPSDESK_KERNEL_TREE", "");
  await drainJob(db, job);
  expect((await json("GET", `/tests/${testId}`)).status).toBe("queued");
  vi.stubEnv("OOPSDESK_KERNEL_TREE", tree);
  await db.testJob.updateMany({ data: { status: "running", aliveAt: new Date(0) } });
  await drainJob(db, job);
  expect((await json("GET", `/tests/${testId}`)).status).toBe("failed");
});

test("a linked reproducer is fetched only from the host of a source", async () => {
  const asked: string[] = [];
  const site = createServer(({ url = "" }, response) => {
    asked.push(url);
    response.end(url === "/c" ? FILES.text : FILES.configText);
  }).listen(0, "127.0.0.1");
  await once(site, "listening");
  onTestFinished(() => void site.close());
  const address = `http://127.0.0.1:${(site.address() as AddressInfo).port}/`;
  const api = await apiAs(db, "maintainer");
  const links = { url: `${address}c`, configUrl: `${address}config` };
  const { id } = await db.reproducer.create({
    data: { bugId: await demoCluster(db), contentHash: "a", language: "c", ...links },
  });
  expect([(await api("POST", `/reproducers/${id}/fetch`)).status, asked]).toEqual([409, []]);
  await db.source.create({
    data: { key: "site", config: { kind: "syzbot", address, namespace: "upstream", lists: [] } },
  });
  await api("POST", `/reproducers/${id}/fetch`);
  expect(await db.reproducer.findUnique({ where: { id } })).toMatchObject(FILES);
});
