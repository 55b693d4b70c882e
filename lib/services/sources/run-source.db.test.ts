import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { job } from "@/lib/jobs/sources.job";
import { apiAs } from "@/lib/testing/api";
import { drainJob, importFiles, testDatabase, testDatabaseUrl } from "@/lib/testing/database";
import { NO_WAITING, startFakeSite } from "@/lib/testing/fake-site";
import { scratchRepository } from "@/lib/testing/git-repository";
import { PATCHWORK } from "@/lib/testing/patchwork";
import { runCli } from "@/lib/testing/run-cli";
import { scratchFolder } from "@/lib/testing/scratch";
import {
  SAMPLE_BUG,
  sampleBugJson,
  sampleMail,
  sampleMailbox,
  sampleReport,
  sampleReportBody,
} from "@/lib/testing/syzbot-samples";
import { dueSourceIds, requestRun, requireSource, saveSource, stopSource } from "./manage-sources";
import { type RunOptions, runSource } from "./run-source";

const db = testDatabase();
const REPORT = { id: "report", subject: SAMPLE_BUG.title, body: sampleReportBody() };
const SECOND_PAGE = `/bug?id=${"2".repeat(40)}&json=1`;
const run = (id: number, options: RunOptions = {}) => runSource(db, id, { pacing: NO_WAITING, ...options });

async function dashboardSource() {
  const Bugs = [SAMPLE_BUG.id, "2".repeat(40)].map((id, index) => ({
    title: `WARNING in frob${index}`,
    link: `/bug?id=${id}`,
  }));
  const site = await startFakeSite({
    "/upstream": { version: 1, Bugs },
    "/bug": sampleBugJson(),
    [SECOND_PAGE]: sampleBugJson({ id: "2".repeat(40), crashes: [] }),
    "/text": sampleReport(),
  });
  const { id } = await saveSource(db, { kind: "syzbot", address: site.address, lists: ["open"], intervalMinutes: 60 });
  return { site, id };
}

it("keeps what it read before an error, shows the error, and resumes", async () => {
  const { site, id } = await dashboardSource();
  const healthy = site.pages[SECOND_PAGE]!;
  site.pages[SECOND_PAGE] = 503;
  expect(await run(id)).toMatchObject({ outcome: "failed", added: 1 });
  const failed = {
    state: "idle",
    done: 1,
    total: 2,
    lastSuccessAt: null,
    lastError: expect.stringContaining("status 503"),
  };
  expect(await requireSource(db, id)).toMatchObject(failed);
  site.pages[SECOND_PAGE] = healthy;
  expect(await run(id)).toEqual({ outcome: "finished", added: 1, unchanged: 0, rejected: 0 });
  const { lastError, lastSuccessAt, dueAt } = await requireSource(db, id);
  expect([lastError, Math.round((+dueAt! - +lastSuccessAt!) / 60_000)]).toEqual([null, 60]);
  expect(await db.bug.count()).toBe(2);
});

it("stops when an admin says so, and is not due again at once", async () => {
  const { id } = await dashboardSource();
  await requestRun(db, id);
  const shouldPause = () => stopSource(db, id).then(() => false);
  expect(await run(id, { shouldPause })).toMatchObject({ outcome: "interrupted" });
  expect([await db.bug.count(), await dueSourceIds(db)]).toEqual([1, []]);
});

it("stays due when the server stops or dies during a run", async () => {
  const { id } = await dashboardSource();
  await requestRun(db, id);
  expect(await run(id, { signal: AbortSignal.abort() })).toMatchObject({ outcome: "interrupted" });
  expect(await dueSourceIds(db)).toEqual([id]);
  await db.source.updateMany({ data: { runId: "alive", heartbeatAt: new Date() } });
  expect(await dueSourceIds(db)).toEqual([]);
  await db.source.updateMany({ data: { heartbeatAt: new Date(0) } });
  expect(await dueSourceIds(db)).toEqual([id]);
});

it("reads a public-inbox on the job queue, only new messages each time", async () => {
  const inbox = scratchRepository();
  inbox.commit("1", { m: sampleMail(REPORT) });
  inbox.commit("2", { m: "not a message" });
  const api = await apiAs(db, "admin");
  const { id } = await (await api("POST", "/sources", { kind: "public-inbox", path: inbox.folder })).json();
  await drainJob(db, job);
  expect(await requireSource(db, id)).toMatchObject({
    added: 1,
    rejected: 1,
    rejections: [expect.stringContaining(", commit ")],
  });
  inbox.commit("3", { m: sampleMail({ id: "reply", from: "dev@example.org", day: 2, body: "#syz invalid" }) });
  await api("POST", `/sources/${id}/run`, {});
  await drainJob(db, job);
  expect(await requireSource(db, id)).toMatchObject({ added: 1, unchanged: 0, rejected: 0, dueAt: null });
  expect(await db.cluster.findMany()).toMatchObject([{ title: SAMPLE_BUG.title, status: "closed" }]);
});

it("reads a workdir's crash folder again only when it has changed", async () => {
  const crash = "a".repeat(40);
  const path = scratchFolder({ [`${crash}/description`]: SAMPLE_BUG.title, [`${crash}/report0`]: sampleReport() });
  const { id } = await saveSource(db, { kind: "workdir", path });
  expect([await run(id), await run(id)]).toMatchObject([{ added: 1 }, { added: 0, unchanged: 0 }]);
  writeFileSync(join(path, crash, "repro.prog"), "close(0)\n");
  expect(await run(id)).toMatchObject({ added: 1, unchanged: 1 });
  expect(await db.cluster.findMany()).toMatchObject([{ hasReproducer: true }]);
});

it("turns a Patchwork project into a series with its comment and check", async () => {
  const site = await startFakeSite({
    "/api/projects/frob/": {},
    "/api/events/": [],
    "/api/series/": [{ id: 1 }],
    "/api/series/1/": { ...PATCHWORK.series, id: 1, cover_letter: null, patches: [{ ...PATCHWORK.patch, id: 7 }] },
    "/api/patches/7/": { ...PATCHWORK.patch, headers: {} },
    "/api/patches/7/comments/": [PATCHWORK.comment, { msgid: "broken" }],
    "/api/patches/7/checks/": [PATCHWORK.check],
  });
  const { id } = await saveSource(db, { kind: "patchwork", address: site.address, project: "frob" });
  expect(await run(id)).toMatchObject({ outcome: "finished", added: 3, rejected: 1 });
  expect(await db.posting.findMany()).toMatchObject([{ version: 2, replyCount: 1 }]);
});

it("stores nothing of a thread that is cut off, and all of it from the command line", async () => {
  const thread = gzipSync(sampleMailbox(REPORT));
  const site = await startFakeSite({ "/net/report@example.org/t.mbox.gz": thread.subarray(0, -20) });
  const sync = () =>
    runCli(["sync", "lore", `${site.address}/net/report@example.org/T/`, "--json"], {
      env: { DATABASE_URL: testDatabaseUrl() },
    });
  expect(await sync()).toMatchObject({ status: 1, stderr: expect.stringContaining("truncated") });
  expect(await db.message.count()).toBe(0);
  site.pages["/net/report@example.org/t.mbox.gz"] = thread;
  expect((await sync()).jsonLines()).toMatchObject([{ outcome: "finished", added: 1 }]);
  expect([await db.source.count(), await db.bug.count()]).toEqual([1, 1]);
});

it("lets only an admin choose what the server contacts", async () => {
  const { site, id } = await dashboardSource();
  const api = await apiAs(db, "maintainer");
  const replies = [
    await api("POST", "/sources", { kind: "syzbot", address: site.address }),
    await api("POST", `/sources/${id}/run`, {}),
    await api("PATCH", `/sources/${id}`, { intervalMinutes: 5 }),
    await api("DELETE", `/sources/${id}`),
    await api("GET", "/sources"),
  ];
  expect(replies.map(({ status }) => status)).toEqual([403, 403, 403, 403, 403]);
});

it.each([
  [{ kind: "syzbot", address: "dashboard.example" }, "starts with https://"],
  [{ kind: "syzbot", project: "frob" }, "takes no project"],
  [{ kind: "syzbot", lists: [] }, "at least one"],
  [{ kind: "syzbot", intervalMinutes: 1 }, "from 5 to"],
  [{ kind: "patchwork" }, "needs a project"],
  [{ kind: "public-inbox", path: "lore/net" }, "must be absolute"],
  [{ kind: "lore", thread: "frob" }, "neither a Message-ID"],
])("refuses the source %j", async (input, message) => {
  const reply = await (await apiAs(db, "admin"))("POST", "/sources", input);
  expect((await reply.json()).error.message).toContain(message);
  expect(await db.source.count()).toBe(0);
});

it("reads from the start again when asked for an earlier day", async () => {
  const inbox = scratchRepository();
  inbox.commit("1", { m: sampleMail(REPORT) }, "2025-01-01T00:00:00Z");
  inbox.commit(
    "2",
    { m: sampleMail({ id: "reply", from: "dev@example.org", body: "Thanks" }) },
    "2026-02-01T00:00:00Z",
  );
  const since = async (day: string) =>
    run((await saveSource(db, { kind: "public-inbox", path: inbox.folder, since: new Date(day) })).id);
  expect([await since("2026-01-01"), await since("2024-01-01")]).toMatchObject([
    { added: 1 },
    { added: 1, unchanged: 1 },
  ]);
});

it("fails a run in which every item was rejected, and does not show that error for the next", async () => {
  const { site, id } = await dashboardSource();
  site.pages["/bug"] = site.pages[SECOND_PAGE] = 404;
  expect(await run(id)).toMatchObject({ outcome: "failed", rejected: 2 });
  expect(await requireSource(db, id)).toMatchObject({
    lastSuccessAt: null,
    lastError: expect.stringContaining("2 items"),
  });
  await run(id, { signal: AbortSignal.abort() });
  expect(await requireSource(db, id)).toMatchObject({ lastError: null });
});

it("keeps each account's check of one context, at the time in UTC that the patch's own header implies", async () => {
  const by = (username: string, state: string) => ({ ...PATCHWORK.check, user: { username }, state });
  const patch = { ...PATCHWORK.patch, headers: { Date: "Sun, 1 Mar 2026 13:00:00 +0000" } };
  await importFiles(db, { "pw.json": JSON.stringify([patch, by("ci", "fail"), by("other", "success")]) });
  const checkedAt = new Date("2026-03-01T13:00:00Z");
  expect(await db.patchworkCheck.findMany({ orderBy: { sender: "asc" } })).toMatchObject([
    { state: "fail", checkedAt },
    { state: "success" },
  ]);
});
