import { beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { dispatchDashapi } from "@/lib/api/dashapi";
import { createToken } from "@/lib/services/access/tokens";
import { OPERATOR } from "@/lib/services/actor";
import { pushRecord } from "@/lib/sources/pushed-workdir";
import { apiAs } from "@/lib/testing/api";
import { useAfterFreeLog } from "@/lib/testing/crash-logs";
import { DASHAPI_CONTENT_TYPE, dashapiBody, recordedDashapiBody } from "@/lib/testing/dashapi-request";
import { testDatabase } from "@/lib/testing/database";

const db = testDatabase();
const Title = "WARNING in frob_release";
const base64 = (text: string) => Buffer.from(text).toString("base64");
let key: string;

beforeEach(async () => {
  key = (await createToken(db, OPERATOR, { name: "lab", role: "maintainer" })).token;
});

async function post(body: Buffer) {
  const init = { method: "POST", headers: { "Content-Type": DASHAPI_CONTENT_TYPE }, body: new Uint8Array(body) };
  const reply = await dispatchDashapi(new Request("http://oopsdesk.test/api", init), db);
  return [reply.status, await reply.text()];
}

const call = (method: string, payload: object) => post(dashapiBody(method, key, payload));
const [YES, NO] = [true, false].map((NeedRepro) => [200, JSON.stringify({ NeedRepro })]);

it("commits a crash once, however often it is retried, and keeps its console log", async () => {
  const body = recordedDashapiBody("crash", key);
  expect(await Promise.all([post(body), post(body)])).toEqual([YES, YES]);
  expect([await post(body), await post(body)]).toEqual([YES, YES]);
  expect(await db.report.findMany()).toMatchObject([{ title: Title, kernelCommit: "aaaa1111bbbb", dated: true }]);
  const [crash, ...others] = await db.managerCrash.findMany();
  const log = await (await apiAs(db, "viewer"))("GET", `/console-logs/${crash!.id}`);
  expect(Buffer.from(await log.arrayBuffer()).toString("latin1")).toMatch(/^executing program 0:\n\0\xff\n/);
  expect(others).toEqual([]);
});

it("stops asking once there is a reproducer, which can be downloaded with its build's config", async () => {
  await post(recordedDashapiBody("crash", key));
  await call("upload_build", {
    ID: "aaaa1111bbbb",
    KernelCommit: "cccc2222dddd",
    KernelConfig: base64("CONFIG_FROB=y\n"),
  });
  expect(await post(recordedDashapiBody("crash-with-reproducer", key))).toEqual(NO);
  expect(await call("need_repro", { Title })).toEqual(NO);
  const [cluster] = await db.cluster.findMany();
  expect(cluster).toMatchObject({ reportCount: 2, hasReproducer: true });
  const api = await apiAs(db, "viewer");
  const { reproducers } = await (await api("GET", `/clusters/${cluster!.id}/reproducers`)).json();
  expect(reproducers).toMatchObject([
    { language: "c", kernelCommit: "cccc2222dddd", hasText: true },
    { language: "syz" },
  ]);
  const file = async (part: string) => (await api("GET", `/reproducers/${reproducers[0].id}/${part}`)).text();
  expect([await file("program"), await file("config")]).toEqual(["int main(void) { return 0; }\n", "CONFIG_FROB=y\n"]);
});

it("gives up after three failed attempts, not counting retries", async () => {
  const fail = (log: string) => call("report_failed_repro", { Title, ReproLog: base64(log) });
  await fail("before the bug was known");
  await post(recordedDashapiBody("crash", key));
  for (let retry = 0; retry < 4; retry++) await fail("second");
  expect(await call("need_repro", { Title })).toEqual(YES);
  await db.failedReproduction.updateMany({ data: { receivedAt: new Date(0) } });
  await fail("second");
  expect(await call("need_repro", { Title })).toEqual(NO);
  expect(await call("need_repro", { Title: "memory leak in frob_open", MayBeMissing: true })).toEqual(YES);
});

it.each(["Corrupted", "Suppressed"])("keeps a crash that is %s, but wants no reproducer", async (flag) => {
  expect(
    await call("report_crash", { Title: "lost connection to test machine", Log: base64("no oops"), [flag]: true }),
  ).toEqual(NO);
  expect(await db.bug.findMany()).toMatchObject([{ title: `${flag.toLowerCase()} report`, reportCount: 1 }]);
});

it("lets no later crash join a suppressed one by its titles", async () => {
  const crash = (pid: number) => ({
    AltTitles: ["bad-access in alpha"],
    Report: base64(useAfterFreeLog("alpha", { pid })),
  });
  await call("report_crash", { ...crash(1), Title: "suppressed report", Suppressed: true });
  await call("report_crash", { ...crash(2), Title: "KASAN: slab-use-after-free Read in alpha" });
  expect(await db.cluster.count()).toBe(2);
});

it("counts a reproducer that lands on another title as a failed attempt, and hands it out with its options", async () => {
  await post(recordedDashapiBody("crash", key));
  const landed = {
    Title: "WARNING in other",
    OriginalTitle: Title,
    ReproSyz: base64("getpid()\n"),
    ReproOpts: base64('{"procs":2}'),
  };
  for (const attempt of ["1", "2", "3"]) {
    expect(await call("need_repro", { Title })).toEqual(YES);
    await call("report_crash", { ...landed, ReproLog: base64(attempt) });
  }
  expect(await call("need_repro", { Title })).toEqual(NO);
  const { id } = await db.reproducer.findFirstOrThrow();
  const file = await (await apiAs(db, "viewer"))("GET", `/reproducers/${id}/program`);
  expect(await file.text()).toBe('#{"procs":2}\ngetpid()\n');
});

it("takes a workdir's crash from another machine once, with its date and its very bytes", async () => {
  vi.stubGlobal("fetch", (url: URL, init: RequestInit) => dispatchDashapi(new Request(url, init), db));
  onTestFinished(() => void vi.unstubAllGlobals());
  const target = { address: new URL("http://localhost/"), token: key, name: "lab" };
  const log = { bytes: Buffer.from([65, 0, 255]), date: new Date("2026-02-03T04:05:06Z") };
  const push = (token = key) => pushRecord({ ...target, token }, { title: Title, logs: [log] });
  expect([await push(), await push()]).toEqual([true, false]);
  const report = await db.report.findFirstOrThrow({ include: { log: true } });
  expect([report.seenAt, Buffer.from(report.log.bytes)]).toEqual([log.date, log.bytes]);
  await expect(push("oops_unknown")).rejects.toMatchObject({ code: "forbidden" });
});

it("answers a manager's routine calls, and shows the last one that it refused", async () => {
  for (const method of ["manager_stats", "log_to_repro", "repro_task_done", "log_error"]) {
    expect(await call(method, {})).toEqual([200, "{}"]);
  }
  expect(await call("job_poll", {})).toEqual([400, expect.stringContaining("is not supported")]);
  expect(await db.manager.findMany()).toMatchObject([{ name: "lab", lastError: expect.stringContaining("job_poll") }]);
});

it("stores nothing without a maintainer's token", async () => {
  const viewer = await createToken(db, OPERATOR, { name: "reader", role: "viewer" });
  const replies = await Promise.all(
    ["", "oops_unknown", viewer.token].map((other) => post(recordedDashapiBody("crash", other))),
  );
  expect(replies.map(([status]) => status)).toEqual([401, 401, 403]);
  expect([await db.report.count(), await db.manager.count()]).toEqual([0, 0]);
});
