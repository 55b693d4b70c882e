import fc from "fast-check";
import { assert, beforeEach, expect, test, vi } from "vitest";
import { MOST_CRASHES_PER_LOG } from "@/lib/crash/parse";
import { createToken } from "@/lib/services/access/tokens";
import { OPERATOR } from "@/lib/services/actor";
import { listImportRuns } from "@/lib/services/import/import-runs";
import { withSink } from "@/lib/services/import/run-import";
import { RECORD_PREPARATION, tryToPrepare } from "@/lib/services/reports/prepare-record";
import { saveSource } from "@/lib/services/sources/manage-sources";
import { storeFetched } from "@/lib/services/sources/store-fetched";
import { type ApiCaller, apiWithToken } from "@/lib/testing/api";
import { bugIdOf, clusterOutline } from "@/lib/testing/clusters";
import { inconsistencies } from "@/lib/testing/consistency";
import { bugLines, syzbotIdOf, useAfterFreeLog } from "@/lib/testing/crash-logs";
import { emptyDatabase, testDatabase, testUser } from "@/lib/testing/database";
import { mailText, mboxText, patchBody } from "@/lib/testing/mail";

const db = testDatabase();

let [ada, ben, admin]: ApiCaller[] = [];

async function signUp() {
  const person = async (name: string, role: "maintainer" | "admin") =>
    apiWithToken(db, (await createToken(db, await testUser(db, role, name), { name, role })).token);
  [ada, ben, admin] = [
    await person("Ada", "maintainer"),
    await person("Ben", "maintainer"),
    await person("Root", "admin"),
  ];
}
beforeEach(signUp);

const json = async (reply: Promise<Response>) => (await reply).json();

async function importing(api: ApiCaller, text: string) {
  await api("POST", "/reports", text);
  return (await db.importRun.findFirstOrThrow({ orderBy: { id: "desc" } })).id;
}

const fix = [{ hash: "0123456789abcdef0123", title: "widget: hold the peer", date: "2025-04-01" }];
const naming = patchBody(`Free it.\n\nReported-by: syzbot+${syzbotIdOf("delta")}@syzkaller.appspotmail.com`);
const COVER = { id: "0", subject: "[PATCH 0/2] widget: tidy" };
const FIRST = { id: "1", subject: "[PATCH 1/2] widget: free", under: ["0"], body: naming };
const SECOND = { id: "2", subject: "[PATCH 2/2] widget: close", under: ["0"] };
const REPLY = { id: "r", subject: "Re: [PATCH 1/2] widget: free", under: ["0", "1"], hour: 3 };

const INPUTS = [
  useAfterFreeLog("alpha", { pid: 1 }) + useAfterFreeLog("local"),
  bugLines([{ name: "alpha", date: undefined }]),
  bugLines([{ name: "beta", fixCommits: fix }, { name: "delta" }]),
  bugLines([{ name: "beta" }, { name: "gamma", fixCommits: fix, report: undefined }]),
  mboxText([COVER, FIRST]),
  mboxText([FIRST, SECOND, REPLY]),
  mboxText([{ id: "v2", subject: "[PATCH v2] widget: tidy", hour: 30 }]),
];

async function outline() {
  const postings = await db.posting.findMany({ include: { series: { include: { candidates: true } }, patches: true } });
  return {
    clusters: await clusterOutline(db),
    postings: postings
      .map(
        (p) =>
          `${p.rootMessageId} ${p.patches.length} ${p.replyCount} ${p.series.postingCount} ${p.series.candidates.length}`,
      )
      .sort(),
    counts: [await db.series.count(), await db.message.count(), await db.log.count(), await db.outsideId.count()],
    problems: await inconsistencies(db),
  };
}

test("undoing an import leaves what the other imports alone would have made", async () => {
  const orders = fc.shuffledSubarray(INPUTS, { minLength: 3, maxLength: 5 });
  const property = fc.asyncProperty(orders, fc.nat(2), async (inputs, undone) => {
    const outlineOf = async (texts: string[], undo?: number) => {
      await emptyDatabase(db);
      await signUp();
      const ids = [];
      for (const text of texts) ids.push(await importing(ada, text));
      if (undo !== undefined)
        expect(await json(ada("POST", `/imports/${ids[undo]}/undo`, {}))).toMatchObject({ deleted: true });
      return outline();
    };
    expect(await outlineOf(inputs, undone)).toEqual(await outlineOf(inputs.toSpliced(undone, 1)));
  });
  await fc.assert(property, { seed: 15, numRuns: 12, endOnFailure: true });
});

test("an undo is previewed, is its maker's alone, and spares what others have worked on", async () => {
  const id = await importing(ada, bugLines([{ name: "alpha" }, { name: "beta" }]));
  await ben("POST", "/clusters/changes", { ids: [await bugIdOf(db, "beta")], action: "status", status: "fixed" });
  const undo = (api: ApiCaller, body: object) => api("POST", `/imports/${id}/undo`, body);
  expect(await json(undo(ada, { preview: true }))).toMatchObject({
    bugs: { count: 1, titles: ["KASAN: slab-use-after-free Read in alpha"] },
    kept: [{ what: "decision", actorName: expect.stringContaining("Ben"), count: 1 }],
  });
  expect([(await undo(ben, {})).status, (await undo(ada, { withOthersWork: true })).status]).toEqual([403, 403]);
  expect(await db.bug.count()).toBe(2);
  await undo(ada, {});
  expect(await clusterOutline(db)).toEqual(["fixed: beta"]);
  expect((await undo(ada, {})).status).toBe(409);
});

test("deleting a report takes its log, the log's other crashes and the mail that held it, and leaves no trace", async () => {
  const body = `password=hunter2\n${useAfterFreeLog("alpha")}${useAfterFreeLog("beta")}`;
  await importing(
    ada,
    mboxText([
      { id: "bug", subject: "[BUG] crash", body },
      { id: "re", subject: "Re: [BUG] crash", under: ["bug"] },
    ]),
  );
  const path = `/reports/${(await db.report.findFirstOrThrow()).id}`;
  const going = { reports: { count: 2 }, bugs: { count: 2 }, mail: { titles: ["[BUG] crash"] }, replies: 1 };
  expect(await json(admin("DELETE", `${path}?preview=true`))).toMatchObject({ ...going, deleted: false });
  expect(await json(admin("DELETE", path))).toMatchObject({ ...going, deleted: true });
  expect(await outline()).toEqual({ clusters: [], postings: [], counts: [0, 1, 0, 0], problems: [] });
});

test("a deletion takes other people's work only when asked, and the rest of the cluster stays", async () => {
  await importing(ada, bugLines([{ name: "alpha" }, { name: "beta" }]));
  const [id, otherId] = [await bugIdOf(db, "alpha"), await bugIdOf(db, "beta")];
  await ben("POST", `/clusters/${id}/same`, { otherId });
  expect((await json(admin("DELETE", `/bugs/${id}`))).error.message).toMatch(/^Work by Ben/);
  await admin("DELETE", `/bugs/${id}?withOthersWork=true`);
  expect(await outline()).toMatchObject({ clusters: ["open: beta"], problems: [] });
});

test("a posting keeps its reviews when its cover letter is deleted", async () => {
  await importing(ada, mboxText([COVER, FIRST, SECOND, REPLY]));
  const { id } = await db.posting.findFirstOrThrow();
  await ben("POST", `/postings/${id}/reviews`, { outcome: "changes_requested", minutes: 5 });
  expect(await json(admin("DELETE", "/mail/0%40example.org"))).toMatchObject({ deleted: true, work: [] });
  expect(await db.posting.findMany({ include: { reviews: true } })).toMatchObject([
    { id, replyCount: 1, reviews: [{}] },
  ]);
});

test("a source brings no deleted log, bug or mail back, but a person can", async () => {
  const { id: sourceId } = await saveSource(db, { kind: "lore", thread: "a@example.org" });
  const log = { bytes: Buffer.from(useAfterFreeLog("local")) };
  const records = [{ logs: [log] }, { title: "WARNING in alpha", outsideIds: [{ source: "syzbot", id: "a1" }] }];
  const run = () =>
    withSink(db, OPERATOR, { label: "source", sourceId }, (sink) =>
      storeFetched(sink, [
        ...records.map((record) => ({ kind: "bug" as const, record, origin: "source", source: "test" })),
        { kind: "message", origin: "source", bytes: Buffer.from(mailText(SECOND)) },
      ]),
    );
  expect((await run()).added).toBe(3);
  await admin("DELETE", `/reports/${(await db.report.findFirstOrThrow()).id}`);
  await admin("DELETE", `/bugs/${await bugIdOf(db, "alpha")}`);
  await admin("DELETE", "/mail/2%40example.org");
  expect((await run()).added).toBe(0);
  expect((await outline()).counts).toEqual([0, 0, 0, 0]);
  expect(await json(ada("POST", "/reports", log.bytes))).toMatchObject({ added: 1 });
});

test("crashes past a log's limit are counted as rejected", async () => {
  const crash = "WARNING: CPU: 0 PID: 1 at net/demo.c:1 demo_send+0x1/0x2\n---[ end trace 0000000000000000 ]---\n";
  const record = { logs: [{ bytes: Buffer.from(crash.repeat(MOST_CRASHES_PER_LOG + 7)) }] };
  const prepared = tryToPrepare({ record, options: { noiseFrames: [], keepUnrecognised: false } });
  assert("entries" in prepared);
  expect([prepared.entries.length, prepared.unread]).toEqual([MOST_CRASHES_PER_LOG, 7]);
  // Enough for several batches. Storing them all would take half a minute.
  const entries = prepared.entries.slice(-300);
  vi.spyOn(RECORD_PREPARATION, "prepare").mockReturnValueOnce({ ...prepared, entries });
  const summary = await withSink(db, OPERATOR, { label: "log" }, (sink) =>
    sink.addRecord(record, { file: "log", source: "log" }),
  );
  expect(summary).toMatchObject({
    added: entries.length,
    rejected: 7,
    rejections: [{ reason: expect.stringMatching(/^7 crashes/) }],
  });
});

test("an import that an outage cuts off says what went in, and is listed", async () => {
  const importing = withSink(db, OPERATOR, { label: "logs" }, async (sink) => {
    await sink.addRecord({ logs: [{ bytes: Buffer.from(useAfterFreeLog("alpha")) }] }, { file: "a", source: "log" });
    await sink.flush();
    throw Object.assign(new Error("Connection terminated"), { code: "ECONNRESET" });
  });
  await expect(importing).rejects.toThrow(/cut off after adding 1 item\. What went in is kept/);
  expect((await listImportRuns(db, OPERATOR, { page: 1, perPage: 5 })).items).toMatchObject([
    { state: "cut-off", added: 1, canUndo: true },
  ]);
});
