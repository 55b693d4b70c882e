import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import type { TreeRole } from "@/lib/fates/whereabouts";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { bugIdOf } from "@/lib/testing/clusters";
import { bugLines, syzbotIdOf } from "@/lib/testing/crash-logs";
import { importFiles, testDatabase } from "@/lib/testing/database";
import { scratchRepository } from "@/lib/testing/git-repository";
import { mboxText, patchBody, sampleDiff } from "@/lib/testing/mail";
import { scratchFolder } from "@/lib/testing/scratch";
import { clusterQuerySchema, listClusters } from "../clusters/list-clusters";
import { getFate } from "./get-fate";
import { readTree } from "./read-tree";
import { addTree, listTrees, removeTree } from "./trees";
import { whereIsFix } from "./where-is-fix";

const db = testDatabase();
const TITLE = "widget: free the buffer on close";
const FIXING = "kfree_sensitive(widget);";
const code = (line: string) => ({ "net/widget/core.c": `\tlock();\n\t${line}\n\tunlock();\n` });
const [BEFORE, AFTER] = [code("leak(widget);"), code(FIXING)];
const SOON = "2026-03-10T00:00:00Z";

const post = (diff = sampleDiff(undefined, FIXING)) =>
  importFiles(db, {
    mbox: mboxText([
      { id: "a", from: "Test <test@example.org>", subject: `[PATCH] ${TITLE}`, body: patchBody("Free it.", diff) },
    ]),
  });
const name = (path: string, role: TreeRole = "mainline", branch = "main") =>
  addTree(db, { name: branch, role, path, branch });
const fate = async () => getFate(db, (await db.posting.findFirstOrThrow()).id);

async function readAll() {
  for (const { id } of await listTrees(db)) await readTree(db, id, new AbortController().signal);
}

function repository() {
  const tree = scratchRepository();
  tree.commit("start", { README: "" }, "2025-01-01T00:00:00Z");
  return { ...tree, cause: tree.commit("widget: add it", BEFORE, "2025-02-01T00:00:00Z") };
}

it.each([
  ["other words\n\nLink: https://lore.kernel.org/r/a@example.org", AFTER, "links to its mail"],
  ["other words", AFTER, "same diff"],
  [TITLE, code("kvfree(widget);"), "same author and title"],
  [
    "widget: free buffer upon close",
    { ...AFTER, "net/widget/core.h": "int freed;\n" },
    "same author and changed lines",
  ],
  [TITLE, { "fs/other.c": "int other;\n" }, null],
])("matches the commit %j, whether the mail or the tree comes first", async (message, files, matchedBy) => {
  const tree = repository();
  const hash = tree.commit(message, files, SOON);
  tree.git("tag", "v7.0");
  await name(tree.folder);
  if (message === TITLE) await readAll();
  await post();
  await readAll();
  const sightings = matchedBy ? [{ commit: hash, matchedBy, release: "v7.0" }] : [];
  expect((await fate()).patches).toMatchObject([{ fate: matchedBy ? "merged" : "unknown", sightings }]);
});

it("follows a branch through a rebase, and keeps what it read while the clone is missing", async () => {
  const tree = repository();
  await post();
  const { id } = await name(tree.folder, "own");
  const standing = async () => {
    await readAll();
    return [(await listTrees(db))[0]?.state, (await fate()).patches[0]?.commit];
  };
  expect(await standing()).toEqual(["read", null]);
  const first = tree.commit(TITLE, AFTER, SOON);
  expect(await standing()).toEqual(["read", first]);
  tree.git("reset", "--hard", tree.cause);
  const second = tree.commit(`${TITLE}\n\nAcked-by: Rex <rex@example.org>`, AFTER, SOON);
  tree.git("reflog", "expire", "--expire=now", "--all");
  tree.git("gc", "--quiet", "--prune=all");
  expect(await standing()).toEqual(["read", second]);
  renameSync(join(tree.folder, ".git"), join(tree.folder, "away"));
  expect(await standing()).toEqual(["unreadable", second]);
  renameSync(join(tree.folder, "away"), join(tree.folder, ".git"));
  tree.git("reset", "--hard", tree.cause);
  expect(await standing()).toEqual(["read", null]);
  expect((await listTrees(db))[0]?.rewrittenAt).not.toBeNull();
  await removeTree(db, id);
});

it("reads a bare clone, and keeps its commits when a shallow one takes its place", async () => {
  const tree = repository();
  const hash = tree.commit(TITLE, AFTER, SOON);
  tree.commit("later", { README: "more" }, "2026-04-01T00:00:00Z");
  const clones = scratchFolder();
  tree.git("clone", "--quiet", "--bare", ".", join(clones, "bare"));
  tree.git("clone", "--quiet", "--depth=1", `file://${tree.folder}`, join(clones, "shallow"));
  await post();
  await name(join(clones, "bare"));
  await readAll();
  await db.tree.updateMany({ data: { path: join(clones, "shallow") } });
  await readAll();
  expect([(await listTrees(db))[0]?.state, (await fate()).patches[0]?.commit]).toEqual(["shallow", hash]);
});

it.each([
  [AFTER, SOON, "merged"],
  [BEFORE, "2026-12-01T00:00:00Z", "not_merged"],
  [BEFORE, SOON, "unknown"],
  [{ ...BEFORE, Makefile: "VERSION = 6\nPATCHLEVEL = 12\n" }, "2026-12-01T00:00:00Z", "unknown"],
  [{ "src/tool.c": "int main;\n" }, "2026-12-01T00:00:00Z", "unknown"],
])("goes by the code of a tree without history: %j of %s is %s", async (files, date, expected) => {
  const tree = scratchRepository();
  tree.commit("Linux", files, date);
  await post();
  await name(tree.folder);
  await readAll();
  expect((await fate()).fate).toBe(expected);
});

it("closes a bug from a tree alone, says which stable branches need its fix, and reopens it on a revert", async () => {
  const tree = repository();
  tree.git("branch", "5.15.y", "HEAD~");
  tree.git("branch", "6.1.y");
  tree.commit("more", { README: "more" }, "2025-02-02T00:00:00Z");
  tree.git("branch", "6.6.y");
  const trailers = `Fixes: ${tree.cause.slice(0, 12)} ("widget: add it")\nReported-by: syzbot+${syzbotIdOf("alpha")}@syzkaller.appspotmail.com`;
  const fix = tree.commit(`${TITLE}\n\n${trailers}`, AFTER, SOON);
  tree.git("checkout", "--quiet", "5.15.y");
  tree.commit("old", { README: "old" }, SOON);
  tree.git("checkout", "--quiet", "6.6.y");
  tree.commit(`${TITLE}\n\ncommit ${fix} upstream.\n\n${trailers}`, AFTER, "2026-03-20T00:00:00Z");
  tree.git("checkout", "--quiet", "main");
  await name(tree.folder);
  for (const branch of ["5.15.y", "6.1.y", "6.6.y"]) await name(tree.folder, "stable", branch);
  await readAll();
  await importFiles(db, { "a.jsonl": bugLines([{ name: "alpha" }, { name: "beta" }]) });
  const alpha = async () => requireCluster(db, await bugIdOf(db, "alpha"));
  expect(await alpha()).toMatchObject({ status: "fixed", fixHash: fix, fixTitle: TITLE });

  await readAll();
  expect((await whereIsFix(db, await alpha()))?.branches.map(({ name, standing }) => `${name} ${standing}`)).toEqual([
    "6.6.y has",
    "6.1.y needs",
    "5.15.y not_affected",
  ]);
  const needing = async () =>
    (await listClusters(db, clusterQuerySchema.parse({ needsBackport: true }))).items.map(({ id }) => id);
  expect(await needing()).toEqual([(await alpha()).id]);

  tree.commit(`Revert "${TITLE}"\n\nThis reverts commit ${fix}.`, BEFORE, "2026-04-01T00:00:00Z");
  await readAll();
  expect([(await alpha()).status, await needing()]).toEqual(["open", []]);
});
