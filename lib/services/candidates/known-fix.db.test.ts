import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { demoCluster } from "@/lib/testing/candidates";
import { importFiles, testDatabase } from "@/lib/testing/database";
import { scratchRepository } from "@/lib/testing/git-repository";
import { mboxText, patchBody, sampleDiff } from "@/lib/testing/mail";
import { loadKnownFix } from "./known-fix";

const db = testDatabase();
afterEach(() => vi.unstubAllEnvs());

const TITLE = "net: demo: hold the lock";

function treeWithFix() {
  const tree = scratchRepository();
  tree.commit("Add the demo", { "net/core/demo.c": "poll();\n" });
  const hash = tree.commit(TITLE, { "net/core/demo.c": "lock();\npoll();\n" });
  tree.commit("Go on", { "net/core/demo.c": "later();\n" });
  vi.stubEnv("OOPSDESK_KERNEL_TREE", tree.folder);
  return { ...tree, hash };
}

async function fixOf(hash: string, fixEvidence = "merged") {
  const id = await demoCluster(db, "demo_poll", { fixCommits: [{ hash, title: TITLE }], fixEvidence });
  const mail = { id: "fix", subject: `[PATCH] ${TITLE}`, body: patchBody("Hold it.", sampleDiff()) };
  await importFiles(db, { "list.mbox": mboxText([mail]) });
  return loadKnownFix(db, await requireCluster(db, id));
}

test("a merged fix's diff comes from the tree before the mail, by a short hash and without colour", async () => {
  const { git, hash } = treeWithFix();
  git("config", "color.ui", "always");
  expect(await fixOf(hash.slice(0, 12))).toMatchObject({
    merged: true,
    diffSource: "tree",
    diff: expect.stringMatching(/^diff --git a\/net\/core\/demo\.c .*\n\+lock\(\);\n poll\(\);\n$/s),
    postingId: expect.any(Number),
  });
});

test("the mail's diff stands in when the tree lacks the commit", async () => {
  treeWithFix();
  expect(await fixOf("0123456789ab")).toMatchObject({ diffSource: "mail", diff: expect.stringContaining("kfree") });
});

test("a tree that has moved away is no error", async () => {
  const { folder, hash } = treeWithFix();
  vi.stubEnv("OOPSDESK_KERNEL_TREE", join(folder, "gone"));
  expect(await fixOf(hash)).toMatchObject({ merged: true, diffSource: "mail" });
});

test("a fix that is only posted is not looked up in the tree", async () => {
  expect(await fixOf(treeWithFix().hash, "posted")).toMatchObject({ merged: false, diffSource: "mail" });
});
