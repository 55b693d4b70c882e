import { Client, StreamableHTTPClientTransport, type VersionNegotiationMode } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test, vi } from "vitest";
import { LIMITS } from "@/lib/input/limits";
import { job as suggestions } from "@/lib/jobs/suggestions.job";
import { job as tests } from "@/lib/jobs/tests.job";
import { PUBLIC_READING } from "@/lib/services/access/sign-in";
import { createToken } from "@/lib/services/access/tokens";
import { OPERATOR, type Role } from "@/lib/services/actor";
import { writeSetting } from "@/lib/services/settings";
import { apiAs } from "@/lib/testing/api";
import { demoCluster, demoDiff } from "@/lib/testing/candidates";
import { useAfterFreeLog } from "@/lib/testing/crash-logs";
import { drainJob, testDatabase } from "@/lib/testing/database";
import { STAND_IN, standInDiff, standInKernel } from "@/lib/testing/stand-in-kernel";
import { dispatchMcp } from "./server";

const db = testDatabase();
const ADDRESS = new URL("http://oopsdesk.test/api/mcp");
const FIX = { title: "demo: hold the peer while polling", patch: demoDiff("demo_poll", "demo_hold(d);") };

async function connect(role: Role, mode: VersionNegotiationMode = "auto") {
  const { token } = await createToken(db, OPERATOR, { name: "Fixer", role });
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(
    new StreamableHTTPClientTransport(ADDRESS, {
      requestInit: { headers: { Authorization: `Bearer ${token}` } },
      fetch: (url, init) => dispatchMcp(new Request(url, init), db),
    }),
  );
  onTestFinished(() => client.close());
  const textOf = async (name: string, given: Record<string, unknown>, isRefused = false) => {
    const { content, isError = false } = await client.callTool({ name, arguments: given });
    const text = content.map((part) => (part.type === "text" ? part.text : "")).join("");
    expect(isError, `${name}: ${text}`).toBe(isRefused);
    return text;
  };
  return {
    client,
    textOf,
    tokenId: (await db.apiToken.findFirstOrThrow({ orderBy: { id: "desc" } })).id,
    call: async (name: string, given: Record<string, unknown>) => JSON.parse(await textOf(name, given)),
    refusal: (name: string, given: Record<string, unknown>) => textOf(name, given, true),
  };
}

async function reproducibleCluster() {
  const id = await demoCluster(db);
  const data = { bugId: id, contentHash: "a", language: "c", text: "int main;", configText: "CONFIG_KASAN=y" };
  const reproducer = await db.reproducer.create({ data });
  await drainJob(db, suggestions);
  return { id, reproducerId: reproducer.id };
}

test.each(["legacy", { pin: "2026-07-28" }] as const)("an agent goes from a crash to a verdict (%j)", async (mode) => {
  const { id } = await reproducibleCluster();
  const { call, textOf } = await connect("agent", mode);

  expect((await call("search", { q: "demo_poll" })).clusters).toMatchObject([{ cluster: { id } }]);
  const known = await call("find_known", { text: useAfterFreeLog("demo_poll", { pid: 77 }) });
  expect(known.matches).toMatchObject([{ cluster: { id, status: "open" } }]);
  expect(await db.report.count()).toBe(1);

  const context = await call("get_cluster", { id });
  expect(context).toMatchObject({ reproducers: [{ characters: { program: 9, config: 14 } }], submissionsLeft: 3 });
  expect(context.reports[0].text).toContain("demo_poll");
  expect(JSON.stringify(context)).not.toContain("CONFIG_KASAN");
  expect(await textOf("get_reproducer", { id: context.reproducers[0].id, part: "config" })).toBe("CONFIG_KASAN=y");

  const submission = { id, ...FIX, model: "test-model", baseCommit: null, cost: { inputTokens: 900, money: "0.25" } };
  const { postingId } = await call("submit_candidate", submission);
  expect(await call("submit_candidate", submission)).toMatchObject({ postingId, added: false });
  expect(await db.costEntry.findMany()).toMatchObject([{ model: "test-model", moneyMicros: 250_000n }]);
  expect(await db.auditEntry.findFirst({ orderBy: { id: "desc" } })).toMatchObject({
    actorName: "Fixer (token)",
    target: `/clusters/${id}/candidates`,
  });
  expect((await call("get_desk_check", { id: postingId })).gates).toContainEqual(
    expect.objectContaining({ name: "size", status: "pass" }),
  );

  const verdict = { verdict: "helpful", note: "Look at the free." };
  await (await apiAs(db, "maintainer"))("POST", `/clusters/${id}/candidates/${postingId}/verdicts`, verdict);
  expect((await call("get_verdicts", { id })).candidates).toMatchObject([{ postingId, verdicts: [verdict] }]);
});

test("an agent has its candidate tested, once an admin allows that", async () => {
  for (const [name, value] of Object.entries(standInKernel().env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const [admin, { call, refusal }] = [await apiAs(db, "admin"), await connect("agent")];
  const id = await demoCluster(db, "demo_poll", { title: STAND_IN.title });
  await admin("POST", `/bugs/${id}/reproducers`, { text: STAND_IN.reproducer, configText: STAND_IN.config });
  const { postingId } = await call("submit_candidate", { id, ...FIX, patch: standInDiff("clean") });
  expect(await refusal("request_test", { id, postingId })).toMatch(/^forbidden.*An admin can allow it/);

  await admin("PUT", "/settings/agent-tests", { limit: 1 });
  const { testId } = await call("request_test", { id, postingId });
  expect(await call("get_test", { id: testId })).toMatchObject({ status: "queued", result: null });
  await drainJob(db, tests);
  expect(await call("get_test", { id: testId })).toMatchObject({ status: "done", result: "stopped" });
  expect((await call("get_verdicts", { id })).candidates).toMatchObject([{ test: { result: "stopped" } }]);

  await admin("PUT", `/clusters/${id}/visibility`, { visibility: "private" });
  expect(await refusal("get_test", { id: testId })).toMatch(/^not_found/);
  expect(await refusal("request_test", { id, postingId })).toMatch(/^not_found/);
});

test("a private cluster is not there for an agent, until its token is added", async () => {
  const { id, reproducerId } = await reproducibleCluster();
  const { call, refusal, tokenId } = await connect("agent");
  const { postingId } = await call("submit_candidate", { id, ...FIX });
  const owner = await apiAs(db, "maintainer");
  await owner("PUT", `/clusters/${id}/visibility`, { visibility: "private" });
  await drainJob(db, suggestions);

  for (const name of ["get_cluster", "get_verdicts"]) expect(await refusal(name, { id })).toMatch(/^not_found/);
  expect(await refusal("submit_candidate", { id, ...FIX })).toMatch(/^not_found/);
  expect(await refusal("get_reproducer", { id: reproducerId, part: "program" })).toMatch(/^not_found/);
  expect(await refusal("get_desk_check", { id: postingId })).toBe(await refusal("get_desk_check", { id: 999_999 }));
  expect((await call("search", { q: "demo_poll" })).clusters).toEqual([]);
  expect(await call("find_known", { text: useAfterFreeLog("demo_poll") })).toMatchObject({ matches: [], patches: [] });

  await owner("PUT", `/clusters/${id}/visibility`, { visibility: "private", tokenIds: [tokenId] });
  expect((await call("get_cluster", { id })).cluster.id).toBe(id);
});

test("a token has the rights and limits that it has on the API", async () => {
  const id = await demoCluster(db);
  const [agent, rival, viewer] = [await connect("agent"), await connect("agent"), await connect("viewer")];
  const attempt = (number: number) => ({ id, ...FIX, patch: demoDiff("demo_poll", `step(${number});`) });
  const { postingId } = await agent.call("submit_candidate", attempt(1));
  for (const number of [2, 3]) await agent.call("submit_candidate", attempt(number));

  expect(await agent.refusal("submit_candidate", attempt(4))).toMatch(/^rate_limited/);
  expect(await viewer.refusal("submit_candidate", attempt(4))).toMatch(/^forbidden/);
  expect(await rival.refusal("get_desk_check", { id: postingId })).toMatch(/^forbidden/);
  expect((await viewer.call("get_desk_check", { id: postingId })).postingId).toBe(postingId);
  expect((await agent.call("search", { q: "hold the peer" })).series).toEqual([]);
  expect((await viewer.call("search", { q: "hold the peer" })).series).not.toEqual([]);
});

test("the tools show their operations' fields, and bad input is told what is wrong", async () => {
  const id = await demoCluster(db);
  const { client, refusal } = await connect("agent");
  const { tools } = await client.listTools();
  expect(tools.find(({ name }) => name === "submit_candidate")?.inputSchema).toMatchObject({
    required: ["id", "patch"],
    properties: { id: { type: "integer", description: expect.stringContaining("cluster") }, cost: { type: "object" } },
  });
  expect(tools.filter(({ annotations }) => !annotations?.readOnlyHint).map(({ name }) => name)).toEqual([
    "submit_candidate",
    "request_test",
  ]);

  expect(await refusal("submit_candidate", { id, diff: FIX.patch })).toContain('There is no field "diff"');
  expect(await refusal("submit_candidate", { id, patch: "Free it later." })).toContain("holds no diff");
  expect(await refusal("get_cluster", { id: ".." })).toContain("must be a number");
  expect(await refusal("search", {})).toContain("is missing");
  expect(await db.posting.count()).toBe(0);
});

test("it answers only a valid token, even with public reading on, and refuses an oversized body", async () => {
  await writeSetting(db, PUBLIC_READING, true);
  const post = (headers: Record<string, string>, body = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}') => {
    const json = { "Content-Type": "application/json", Accept: "application/json, text/event-stream" };
    return dispatchMcp(new Request(ADDRESS, { method: "POST", headers: { ...json, ...headers }, body }), db);
  };
  for (const reply of [await post({}), await post({ Authorization: "Bearer unknown" })]) {
    expect([reply.status, reply.headers.get("www-authenticate")]).toEqual([401, "Bearer"]);
  }
  const Authorization = `Bearer ${(await createToken(db, OPERATOR, { name: "Fixer", role: "agent" })).token}`;
  const listed = await post({ Authorization });
  expect([listed.status, listed.headers.get("mcp-session-id")]).toEqual([200, null]);
  expect(await listed.text()).toContain("find_known");
  expect((await post({ Authorization }, " ".repeat(LIMITS.jsonBodyBytes + 1))).status).toBe(413);
});
