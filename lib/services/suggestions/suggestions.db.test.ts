import { describe, expect, it } from "vitest";
import { job } from "@/lib/jobs/suggestions.job";
import { OPERATOR } from "@/lib/services/actor";
import { judgePair } from "@/lib/services/decisions/judge-pair";
import { splitReports } from "@/lib/services/decisions/split-reports";
import { undoDecision } from "@/lib/services/decisions/undo";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { storeRecords } from "@/lib/services/reports/store-records";
import { readSetting, writeSetting } from "@/lib/services/settings";
import { apiAs } from "@/lib/testing/api";
import { bugLines, useAfterFreeLog as kasanLog, syzbotIdOf } from "@/lib/testing/crash-logs";
import { drainJob, importFiles, testDatabase, testUser } from "@/lib/testing/database";
import { runCli } from "@/lib/testing/run-cli";
import { driverBug, UNRELATED_BUGS } from "@/lib/testing/similar-crashes";
import { compareClusters } from "./compare-clusters";
import { dupMailsFor } from "./dup-mails";
import { listSuggestions, suggestionsForCluster } from "./list-suggestions";
import { matchBatch } from "./match-batch";
import { dismissMixedStacks, mixedStacksIn } from "./mixed-stacks";
import { answeredSuggestions, rankerRecord } from "./ranker-record";
import { skipPair } from "./skip-pair";
import { INDEX_STATE, StoredIndex } from "./stored-index";

const db = testDatabase();
const paging = { page: 1, perPage: 50 };

const read = driverBug("wombat", "read", "2025-03-01");
const poll = driverBug("wombat", "poll", "2025-03-03");
const flush = driverBug("wombat", "flush", "2025-03-04");
const fixedBy = (title: string, fixEvidence = "merged") => ({
  fixCommits: [{ title, date: "2025-03-02" }],
  fixEvidence,
});

async function load(...bugs: Parameters<typeof bugLines>[0]) {
  expect((await importFiles(db, { "bugs.jsonl": bugLines(bugs) })).rejections).toEqual([]);
  await drainJob(db, job);
  return Promise.all(bugs.map(({ name }) => idOf(name)));
}

async function idOf(name: string) {
  return (await db.outsideId.findFirstOrThrow({ where: { id: syzbotIdOf(name) } })).bugId;
}

async function queue(actor = OPERATOR, filter = {}) {
  const { items } = await listSuggestions(db, actor, { ...paging, ...filter });
  return items.map(({ cluster, other }) => [cluster.id, other.id].sort((a, b) => a - b));
}

const judge = (kind: "same" | "different", id: number, otherId: number) =>
  judgePair(db, OPERATOR, { kind, id, otherId });

it("agrees with the command line on every candidate and probability", async () => {
  const bugs = Array.from({ length: 40 }, (_, at) =>
    driverBug(`drv${"abcdefghijklm"[at % 13]}`, `op${at}`, new Date(Date.UTC(2025, 0, 1 + 3 * at)).toISOString()),
  );
  // In two imports, so that the second reads its index back from the database.
  const ids = [...(await load(...bugs.slice(0, 25))), ...(await load(...bugs.slice(25)))];
  const input = bugs.map((bug, at) => JSON.stringify({ ...bug, id: ids[at] })).join("\n");
  const answers = (await runCli(["dedup", "-"], { input })).jsonLines() as {
    id: number;
    candidates: { id: number; score: number }[];
  }[];
  const expected = answers.flatMap(({ id, candidates }) =>
    candidates.filter(({ score }) => score >= 0.03).map((found) => [id, found.id, found.score]),
  );
  const stored = await db.suggestion.findMany({ orderBy: { id: "asc" } });
  expect(expected.length).toBeGreaterThan(25);
  expect(stored.map((row) => [row.bugId, row.otherBugId, +row.probability.toPrecision(5)])).toEqual(expected);
});

describe("the job", () => {
  it("suggests, with reasons, and merges nothing", async () => {
    const [a, b] = await load(read, poll, ...UNRELATED_BUGS);
    expect(await queue()).toEqual([[a, b]]);
    expect(await db.cluster.count()).toBe(8);
    const { items, isWaiting } = await suggestionsForCluster(db, await requireCluster(db, a!));
    expect(isWaiting).toBe(false);
    expect(items[0]).toMatchObject({ cluster: { id: a }, other: { id: b }, basis: "ranker", fixNote: null });
    expect(items[0]?.reasons).toContainEqual({ supports: true, text: "first seen 2 days apart" });
  });

  it("leaves a bug alone when the same file is imported again", async () => {
    await load(read, poll);
    const before = [await db.suggestion.findMany(), await readSetting(db, INDEX_STATE)];
    await load(read, poll);
    expect([await db.suggestion.findMany(), await readSetting(db, INDEX_STATE)]).toEqual(before);
  });

  it("ranks a bug again when its first report arrives", async () => {
    const outsideIds = [{ source: "syzbot" as const, id: syzbotIdOf(poll.name) }];
    await storeRecords(db, [{ outsideIds, title: "WARNING in corrupted" }], { source: "test" });
    await load(read);
    expect(await queue()).toEqual([]);
    await load(poll);
    expect(await queue()).toHaveLength(1);
    expect((await readSetting(db, INDEX_STATE)).sizes.crash).toBe(2);
  });

  it("starts again under a new model, and keeps decisions and the record", async () => {
    const [a, b, c] = await load(read, poll, flush);
    await judge("different", a!, b!);
    const record = await rankerRecord(db);
    await writeSetting(db, INDEX_STATE, { ...INDEX_STATE.fallback, modelVersion: "older", revision: 9 });
    await drainJob(db, job);
    expect((await queue()).sort()).toEqual(
      [
        [a, c],
        [b, c],
      ].sort(),
    );
    expect(await rankerRecord(db)).toEqual(record);
    expect((await readSetting(db, INDEX_STATE)).sizes.crash).toBe(3);
  });

  it("writes nothing when another worker has moved the index on", async () => {
    await load(read);
    await importFiles(db, { "more.jsonl": bugLines([poll]) });
    const [late, pending] = [await StoredIndex.open(db), await db.pendingMatch.findMany()];
    await drainJob(db, job);
    expect(await matchBatch(db, late, pending)).toBe(false);
    expect((await readSetting(db, INDEX_STATE)).sizes.crash).toBe(2);
  });

  it("never pairs sample data with real bugs", async () => {
    const [a] = await load(read);
    await db.bugSignature.update({ where: { bugId: a }, data: { isSample: true } });
    await load(poll);
    expect(await db.suggestion.count()).toBe(0);
  });
});

describe("decisions", () => {
  it("close a suggestion, count in the record, and reopen it when undone", async () => {
    const [a, b] = await load(read, poll);
    for (const kind of ["same", "different"] as const) {
      const { decisionId } = await judge(kind, a!, b!);
      await drainJob(db, job);
      expect(await queue()).toEqual([]);
      expect((await rankerRecord(db)).flatMap((band) => band.acceptedShare ?? [])).toEqual([+(kind === "same")]);
      expect((await answeredSuggestions(db, paging)).items).toMatchObject([{ decisionId, title: poll.title }]);
      await undoDecision(db, OPERATOR, { id: decisionId });
      expect(await queue()).toEqual([[a, b]]);
      expect((await answeredSuggestions(db, paging)).total).toBe(0);
    }
  });

  it("hold for the whole cluster when it grows", async () => {
    const [a, b, c] = await load(read, poll, flush);
    await judge("different", a!, b!);
    await judge("same", b!, c!);
    expect(await queue()).toEqual([]);
    expect((await compareClusters(db, a!, c!)).separatedBy).toMatchObject({ actorName: OPERATOR.name });
  });

  it("are not needed to put a pair aside for oneself", async () => {
    const [id = 0, otherId = 0] = await load(read, poll);
    const [me, colleague] = [await testUser(db), await testUser(db, "viewer")];
    await skipPair(db, me, { id, otherId, skipped: true });
    expect([await queue(me), await queue(me, { skipped: true }), await queue(colleague)].map((q) => q.length)).toEqual([
      0, 1, 1,
    ]);
    await skipPair(db, me, { id: otherId, otherId: id, skipped: false });
    expect(await queue(me)).toHaveLength(1);
  });
});

describe("fixes", () => {
  it("say that an open bug may already be fixed, and point the mail at the fixed one", async () => {
    const [open = 0, fixed = 0] = await load(read, { ...poll, ...fixedBy("wombat: take a reference") });
    const comparison = await compareClusters(db, fixed, open);
    expect(comparison).toMatchObject({ left: { bug: { id: open } }, right: { bug: { id: fixed } } });
    expect(comparison.fixNote).toBe(`#${open} may already be fixed by "wombat: take a reference".`);
    await judge("same", open, fixed);
    expect((await dupMailsFor(db, await requireCluster(db, open))).map(({ draft }) => draft)).toMatchObject([
      {
        to: [{ address: `syzbot+${syzbotIdOf(read.name)}@syzkaller.appspotmail.com` }],
        body: `#syz dup: ${poll.title}\n`,
      },
    ]);
  });

  it("keep two fixed clusters out of the queue", async () => {
    const [a] = await load({ ...read, ...fixedBy("one") }, { ...poll, ...fixedBy("another") });
    expect(await queue()).toEqual([]);
    expect((await suggestionsForCluster(db, await requireCluster(db, a!))).items).toHaveLength(1);
  });

  it("suggest unlike crashes that share a posted patch, also when it comes later", async () => {
    const [first, second] = UNRELATED_BUGS;
    await load(first!, second!);
    await load(...[first!, second!].map((bug) => ({ ...bug, ...fixedBy("core: fix both", "posted") })));
    const { items } = await listSuggestions(db, OPERATOR, paging);
    expect(items).toMatchObject([{ basis: "posted_fix", sharedFix: '"core: fix both"' }]);
    expect(items[0]?.probability).toBeLessThan(0.2);
  });

  it("suggest one partner for each bug of a blanket fix", async () => {
    await load(...Array.from({ length: 26 }, (_, at) => ({ ...driverBug(`d${at}x`, "op"), ...fixedBy("disable it") })));
    expect(await db.cluster.count()).toBe(26);
    expect(await db.suggestion.count({ where: { basis: "blanket_fix" } })).toBe(26);
  });
});

it("lets the open cluster keep its title over an older, closed one", async () => {
  const [closed = 0, open = 0] = await load(read, poll);
  await db.cluster.update({ where: { id: closed }, data: { status: "closed" } });
  expect((await compareClusters(db, closed, open)).right.cluster.id).toBe(open);
});

it("filters the queue by subsystem", async () => {
  await load({ ...read, subsystems: ["usb"] }, poll);
  expect(await queue(OPERATOR, { subsystems: ["ext4", "usb"] })).toHaveLength(1);
  expect(await queue(OPERATOR, { subsystems: ["ext4"] })).toEqual([]);
});

it("compares two clusters that nobody suggested", async () => {
  const [a, b] = await load(...UNRELATED_BUGS.slice(0, 2));
  await db.suggestion.deleteMany();
  const { probability, basis, stacks } = await compareClusters(db, a!, b!);
  expect([probability! < 0.2, basis, stacks.length]).toEqual([true, null, 3]);
});

it("finds the nearest bugs to a pasted crash and stores nothing", async () => {
  const [a] = await load(read, ...UNRELATED_BUGS);
  const api = await apiAs(db, "viewer");
  const counts = () => Promise.all([db.log.count(), db.bug.count(), db.similarityToken.count(), db.auditEntry.count()]);
  const before = await counts();
  const nearest = await (await api("POST", "/duplicates/nearest", { text: poll.report })).json();
  expect(nearest.crash.title).toBe(poll.title);
  expect(nearest.matches[0]).toMatchObject({ cluster: { id: a }, bug: { title: read.title } });
  expect(await counts()).toEqual(before);
});

it("warns of mixed stacks until they are split or dismissed", async () => {
  const log = (driver: string, pid: number) =>
    kasanLog("wombat_read", { callers: [`${driver}_probe`, `${driver}_scan`], pid });
  await importFiles(db, { "1.log": log("bus", 1), "2.log": log("bus", 2), "3.log": log("disk", 3) });
  await drainJob(db, job);
  const { id } = await db.bug.findFirstOrThrow();
  const [warning] = await mixedStacksIn(db, [id]);
  expect(warning?.groups.map(({ reportIds, distinctive }) => [reportIds.length, distinctive[0]])).toEqual([
    [2, "bus_probe"],
    [1, "disk_probe"],
  ]);
  await dismissMixedStacks(db, id, true);
  expect(await mixedStacksIn(db, [id])).toEqual([]);
  await dismissMixedStacks(db, id, false);

  const { decisionId } = await splitReports(db, OPERATOR, { id, reportIds: warning!.groups[1]!.reportIds });
  await drainJob(db, job);
  expect([await mixedStacksIn(db, [id]), await queue(OPERATOR, { minProbability: 0 })]).toEqual([[], []]);
  await undoDecision(db, OPERATOR, { id: decisionId });
  await drainJob(db, job);
  expect(await mixedStacksIn(db, [id])).toHaveLength(1);
  expect((await readSetting(db, INDEX_STATE)).sizes.crash).toBe(1);
});
