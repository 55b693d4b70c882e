import { afterEach, expect, test, vi } from "vitest";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { bugIdOf } from "@/lib/testing/clusters";
import { bugLines, syzbotIdOf, useAfterFreeLog } from "@/lib/testing/crash-logs";
import { importFiles, testDatabase } from "@/lib/testing/database";
import { scratchRepository } from "@/lib/testing/git-repository";
import { OPERATOR } from "../actor";
import { changeClusters } from "../decisions/change-clusters";
import { clusterLineage } from "./cluster-lineage";
import { consultTree } from "./consult-tree";
import { lifetimeQuerySchema, lifetimeReport } from "./lifetimes";

const db = testDatabase();
afterEach(() => vi.unstubAllEnvs());

const lineageOf = async (name: string) => clusterLineage(db, await requireCluster(db, await bugIdOf(db, name)));
const consult = (folder: string) => {
  vi.stubEnv("OOPSDESK_KERNEL_TREE", folder);
  return consultTree(db, new AbortController().signal);
};
const FIX = "demo: hold a reference --all";

function kernel() {
  const tree = scratchRepository();
  const cause = tree.commit("demo: add a cache", {}, "2025-01-01T00:00:00Z");
  tree.git("tag", "v6.13");
  const fix = tree.commit(`${FIX}\n\nFixes: ${cause.slice(0, 12)} ("demo: add a cache")`, {}, "2025-03-11T00:00:00Z");
  const after = tree.commit("unrelated", {}, "2025-03-20T00:00:00Z");
  tree.git("tag", "v6.14-rc7");
  tree.git("checkout", "--quiet", "-b", "stable", cause);
  const backport = tree.commit(FIX, { backport: "" }, "2025-04-01T00:00:00Z");
  tree.git("checkout", "--quiet", "main");
  return { folder: tree.folder, cause, fix, after, backport };
}

function fixedThenBack(name: string, version: string) {
  const report = useAfterFreeLog(name).replace("6.12.0", version);
  return [
    { name, fixCommits: [{ title: FIX }], fixEvidence: "dashboard" },
    { name: `${name}2`, title: `KASAN: slab-use-after-free Read in ${name} (2)`, date: "2025-05-01", report },
  ];
}

test("without a tree, what only a tree could tell stays unknown", async () => {
  await importFiles(db, { "a.jsonl": bugLines(fixedThenBack("alpha", "6.14.0")) });
  expect(await lineageOf("alpha")).toMatchObject({
    causes: [],
    fixes: [{ commitTitle: FIX, commitHash: null, date: null, firstRelease: null, bases: ["dashboard"] }],
    recurrences: [{ relation: "successor", verdict: "unknown" }],
    spans: { toFind: null, toFix: null, d1: null, d2: null },
    quietDays: null,
    tree: { isConfigured: false },
  });
  expect(await lineageOf("alpha (2)")).toMatchObject({
    recurrences: [{ relation: "predecessor" }],
    quietDays: expect.any(Number),
  });
});

test("a tree gives dates, releases and the cause, which goes again when the fix is withdrawn", async () => {
  const { folder, cause, fix } = kernel();
  await importFiles(db, { "a.jsonl": bugLines(fixedThenBack("alpha", "6.14.0")) });
  await consult(folder);
  expect(await lineageOf("alpha")).toMatchObject({
    causes: [{ commitHash: cause, commitTitle: "demo: add a cache", bases: ["fixes-tag"], firstRelease: "v6.13" }],
    fixes: [{ commitHash: fix, firstRelease: "v6.14-rc7" }],
    spans: { toFind: 59, toFix: 10 },
  });
  await changeClusters(db, OPERATOR, {
    ids: [await bugIdOf(db, "alpha")],
    action: "status",
    status: "open",
    preview: false,
  });
  await consult(folder);
  expect((await lineageOf("alpha")).causes).toEqual([]);
});

test("a return is a regression only when its kernel is known to hold the fix", async () => {
  const { folder, cause, after, backport } = kernel();
  const kernels = {
    later: [`6.14.0-g${after.slice(0, 12)}`, "regression"],
    backported: [`6.13.0-g${backport.slice(0, 12)}`, "regression"],
    tagged: ["6.14.0-rc7+", "regression"],
    stale: [`6.13.0-g${cause.slice(0, 12)}`, "lacks_fix"],
    patched: ["6.13.0+", "unknown"],
    foreign: ["6.15.0-g0123456789ab", "unknown"],
  };
  await importFiles(db, {
    "a.jsonl": bugLines(Object.entries(kernels).flatMap(([name, [version]]) => fixedThenBack(name, version!))),
  });
  await consult(folder);
  for (const [name, [, verdict]] of Object.entries(kernels)) {
    expect([name, (await lineageOf(`${name} (2)`)).recurrences[0]!.verdict]).toEqual([name, verdict]);
  }
});

test("a tree that cannot be read is reported, not fatal", async () => {
  await importFiles(db, { "a.jsonl": bugLines([{ name: "alpha" }]) });
  await consult("/nonexistent/linux");
  expect((await lineageOf("alpha")).tree.error).toMatch(/nonexistent/);
});

test("revealing dates come from a sheet, also ahead of their bugs, and give D1, D2 and medians", async () => {
  const causeCommit = { hash: "1234567890ab", date: "2024-11-01" };
  const sheet = [
    "Retrospection results;;;",
    "Bug link;Revealing date;Revealing factor;Note",
    `https://syzkaller.appspot.com/bug?extid=${syzbotIdOf("alpha")};14.02.2025;Syscall Description;`,
    "KASAN: slab-use-after-free Read in beta;01.11.2024;never hidden;",
    `${syzbotIdOf("gamma")};01.04.2025;kernel commit;`,
    `${syzbotIdOf("gamma")};01.01.2025;moon phase;`,
    "no such bug;01.01.2025;kernel commit;",
  ].join("\r\n");
  const bugs = bugLines([
    { name: "alpha", causeCommit, subsystems: ["net", "usb"] },
    { name: "beta", causeCommit, subsystems: ["net"] },
    { name: "gamma", subsystems: ["net"], fixCommits: [{ hash: "abcdef123456", date: "2025-03-08" }] },
  ]);
  const { rejections } = await importFiles(db, { "1.csv": sheet, "2.jsonl": bugs });
  expect(rejections.map(({ line, reason }) => `${line}: ${reason}`).sort()).toEqual([
    expect.stringMatching(/^5: .*already found on 2025-03-01/),
    expect.stringMatching(/^6: "moon phase" is not a factor/),
    expect.stringMatching(/^7: .*names no bug/),
  ]);
  expect(await importFiles(db, { "1.csv": sheet })).toMatchObject({ added: 0, unchanged: 2 });
  expect((await lineageOf("alpha")).spans).toEqual({ toFind: 120, toFix: null, d1: 105, d2: 15 });
  expect((await lineageOf("gamma")).reveal).toBeNull();

  const { medians, factors, clusters } = await lifetimeReport.exact(db, lifetimeQuerySchema.parse({ span: "d1" }));
  expect(medians).toEqual(
    expect.arrayContaining([
      { subsystem: null, span: "d1", median: 52.5, count: 2 },
      { subsystem: "usb", span: "d2", median: 15, count: 1 },
      { subsystem: "net", span: "toFix", median: 7, count: 1 },
    ]),
  );
  expect(factors).toContainEqual({ subsystem: "net", factor: "never_hidden", count: 1 });
  expect(clusters).toMatchObject({ total: 2, items: [{ d1: 105 }, { d1: 0 }] });
});

test("a sheet without its factors is told which column it lacks", async () => {
  const { rejections } = await importFiles(db, { "a.csv": "bug,revealed\n12,2025-01-01\n" });
  expect(rejections).toMatchObject([{ reason: expect.stringMatching(/has these columns: .*factor/) }]);
});
