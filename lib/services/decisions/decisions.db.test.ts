import fc from "fast-check";
import { beforeEach, expect, test } from "vitest";
import { isRefusal } from "@/lib/errors";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { bugIdOf, clusterOutline } from "@/lib/testing/clusters";
import { bugLines, useAfterFreeLog } from "@/lib/testing/crash-logs";
import { emptyDatabase, importFiles, testDatabase } from "@/lib/testing/database";
import { OPERATOR } from "../actor";
import { changingIdentity, refreshBugs } from "../identity/refresh";
import { changeClusters } from "./change-clusters";
import { decisionHistory } from "./history";
import { judgePair } from "./judge-pair";
import { splitBugs } from "./split-bugs";
import { splitReports } from "./split-reports";
import { undoDecision } from "./undo";

const db = testDatabase();

const fixCommits = [{ hash: "abcdef123456" }];
const FILES = {
  "bugs.jsonl": bugLines([
    { name: "a", fixCommits },
    { name: "b", fixCommits },
    { name: "c" },
    { name: "d" },
    { name: "e" },
  ]),
  "local.log": [1, 2, 3, 4].map((pid) => useAfterFreeLog("z", { pid })).join(""),
};
const AT_START = ["fixed: a + b", "open: c", "open: d", "open: e", "open: z×4"];

const id = (name: string) => bugIdOf(db, ` in ${name}`);
const same = async (kept: string, duplicate: string) =>
  judgePair(db, OPERATOR, { kind: "same", id: await id(kept), otherId: await id(duplicate) });
const undo = ({ decisionId }: { decisionId: number | null }, wholeBatch = false) =>
  undoDecision(db, OPERATOR, { id: decisionId!, wholeBatch });

async function state() {
  return {
    clusters: await db.cluster.findMany({ orderBy: { id: "asc" } }),
    bugs: await db.bug.findMany({ where: { absorbedById: null }, orderBy: { id: "asc" } }),
    reports: await db.report.findMany({ select: { id: true, bugId: true }, orderBy: { id: "asc" } }),
  };
}

beforeEach(() => importFiles(db, FILES));

test("a merge keeps the chosen title, outlasts a re-import, and is undone exactly by an added row", async () => {
  const before = await state();
  const merge = await same("d", "c");
  await importFiles(db, FILES);
  expect(await requireCluster(db, await id("d"))).toMatchObject({
    id: await id("c"),
    title: expect.stringMatching(/ in d$/),
    bugCount: 2,
  });
  await undo(merge);
  expect(await state()).toEqual(before);
  const { items } = await decisionHistory(db, await requireCluster(db, await id("c")), { page: 1, perPage: 10 });
  expect(items.map(({ kind, isUndone }) => [kind, isUndone])).toEqual([
    ["undo", false],
    ["same", true],
  ]);
});

test("a split of a shared fix outlasts a re-import", async () => {
  await splitBugs(db, OPERATOR, { id: await id("a"), bugIds: [await id("b")] });
  await importFiles(db, FILES);
  expect(await clusterOutline(db)).toEqual(["fixed: a", "fixed: b", ...AT_START.slice(1)]);
});

test("split-off reports stay put, new ones join the original, and undo waits for later decisions", async () => {
  const original = await id("z");
  const reports = await db.report.findMany({ where: { bugId: original }, take: 2 });
  const split = await splitReports(db, OPERATOR, { id: original, reportIds: reports.map((report) => report.id) });
  await importFiles(db, { ...FILES, "later.log": useAfterFreeLog("z", { pid: 5 }) });
  expect((await clusterOutline(db)).slice(-2)).toEqual(["open: z×2", "open: z×3"]);

  const merge = await judgePair(db, OPERATOR, { kind: "same", id: await id("c"), otherId: split.clusterId });
  await expect(undo(split)).rejects.toThrow(/Undo that one first/);
  await undo(merge);
  await undo(split);
  expect(await requireCluster(db, split.clusterId)).toMatchObject({ id: original, bugCount: 1, reportCount: 5 });
});

test("a bulk change previews without writing, applies to all, and is undone as one", async () => {
  const change = { ids: [await id("c"), await id("d")], action: "status", status: "closed", reason: "noise" } as const;
  const preview = await changeClusters(db, OPERATOR, { ...change, ids: [...change.ids], preview: true });
  expect(preview.changes.map(({ from, to }) => `${from}>${to}`)).toEqual(["open>closed", "open>closed"]);
  expect(await db.decision.count()).toBe(0);
  const applied = await changeClusters(db, OPERATOR, { ...change, ids: [...change.ids], preview: false });
  expect((await clusterOutline(db)).slice(0, 2)).toEqual(["closed: c", "closed: d"]);
  await undo(applied, true);
  expect(await clusterOutline(db)).toEqual(AT_START);
});

test("when people act at once, compatible decisions all hold and a repeated one is refused", async () => {
  const merges = await Promise.allSettled([same("c", "d"), same("d", "c"), same("d", "e")]);
  expect(merges.filter(({ status }) => status === "rejected")).toMatchObject([{ reason: { code: "conflict" } }]);
  expect(await clusterOutline(db)).toContain("open: c + d + e");
  const last = await same("c", "z");
  const undos = await Promise.allSettled([undo(last), undo(last)]);
  expect(undos.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
});

type Step = { kind: "same" | "different" | "split" | "reports" | "undo"; first: number; second: number };

async function takeStep({ kind, first, second }: Step) {
  const pick = <T>(items: T[], at: number) => items[at % items.length]!;
  const { bugs, reports } = await state();
  const [one, other] = [pick(bugs, first), pick(bugs, second)];
  if (kind === "split") return splitBugs(db, OPERATOR, { id: one.id, bugIds: [one.id] });
  if (kind === "reports")
    return splitReports(db, OPERATOR, { id: pick(reports, first).bugId, reportIds: [pick(reports, first).id] });
  if (kind !== "undo") return judgePair(db, OPERATOR, { kind, id: one.id, otherId: other.id });
  const inForce = await db.decision.findMany({
    where: { kind: { not: "undo" }, undoneBy: null },
    orderBy: { id: "asc" },
  });
  return undo({ decisionId: inForce.length > 0 ? pick(inForce, first).id : 0 });
}

test("random merges, splits and undos keep every report in exactly one cluster, and undo back to the start", async () => {
  const step = fc.record({
    kind: fc.constantFrom("same", "same", "different", "split", "reports", "undo"),
    first: fc.nat(99),
    second: fc.nat(99),
  });
  let taken = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 16, maxLength: 16 }), async (steps) => {
      await emptyDatabase(db);
      await importFiles(db, FILES);
      const start = await state();
      for (const each of steps) {
        await takeStep(each).then(
          () => taken++,
          (error) => expect(isRefusal(error), error.stack).toBe(true),
        );
        const { clusters, bugs, reports } = await state();
        const clusterOf = new Map(bugs.map((bug) => [bug.id, bug.clusterId]));
        expect(clusters.map(({ reportCount }) => reportCount)).toEqual(
          clusters.map((cluster) => reports.filter(({ bugId }) => clusterOf.get(bugId) === cluster.id).length),
        );
        expect(clusters.reduce((sum, { reportCount }) => sum + reportCount, 0)).toBe(9);
      }
      // Deriving only the touched bugs must give what deriving all of them gives.
      const stepwise = await state();
      await changingIdentity(db, (tx) =>
        refreshBugs(
          tx,
          stepwise.bugs.map((bug) => bug.id),
        ),
      );
      expect(await state()).toEqual(stepwise);

      const inForce = await db.decision.findMany({
        where: { kind: { not: "undo" }, undoneBy: null },
        orderBy: { id: "desc" },
      });
      for (const decision of inForce) await undo({ decisionId: decision.id });
      expect(await state()).toEqual(start);
    }),
    { seed: 7, numRuns: 10, endOnFailure: true },
  );
  expect(taken).toBeGreaterThan(60);
});
