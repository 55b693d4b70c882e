import { expect, it } from "vitest";
import { patchBody, sampleDiff } from "@/lib/testing/mail";
import { changedWords } from "./changed-words";
import { parseDiff } from "./diff";
import { hashDiff } from "./diff-hash";
import { readPatch } from "./patch";

it("numbers lines on both sides, and stops before the signature", () => {
  const [file, ...rest] = parseDiff(patchBody());
  expect(rest).toEqual([]);
  expect(file).toMatchObject({ path: "net/widget/core.c", status: "modified", insertions: 1, deletions: 1 });
  expect(file!.hunks[0]).toMatchObject({ context: "void widget_close(void)", damaged: false });
  expect(file!.hunks[0]!.lines.map(({ kind, oldNumber, newNumber }) => [kind, oldNumber, newNumber])).toEqual([
    ["context", 10, 10],
    ["removed", 11, null],
    ["added", null, 11],
    ["context", 12, 12],
  ]);
});

const HUNK = "@@ -1 +1 @@\n-a\n+b\n";

it.each([
  ["plain diff -u", `--- linux.orig/fs/a.c\t2026-01-01\n+++ linux/fs/a.c\t2026-01-02\n${HUNK}`, { path: "fs/a.c" }],
  ["no prefixes", `diff --git fs/a.c fs/a.c\n--- fs/a.c\n+++ fs/a.c\n${HUNK}`, { path: "fs/a.c" }],
  ["a backup file", `--- fs/a.c.orig\n+++ fs/a.c\n${HUNK}`, { path: "fs/a.c" }],
  ["CRLF", sampleDiff().replaceAll("\n", "\r\n"), { path: "net/widget/core.c", insertions: 1 }],
  ["a new file", "--- /dev/null\n+++ b/a.c\n@@ -0,0 +1 @@\n+x\n", { path: "a.c", oldPath: null, status: "added" }],
  ["a deleted file", "--- a/a.c\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n", { path: "a.c", status: "deleted" }],
  [
    "a rename",
    "diff --git a/x b/y\nsimilarity index 100%\nrename from x\nrename to y\n",
    { oldPath: "x", path: "y", status: "renamed" },
  ],
  ["a mode change", "diff --git a/x y b/x y\nold mode 100644\nnew mode 100755\n", { path: "x y", hunks: [] }],
  ["a quoted name", `--- "a/\\303\\274.c"\n+++ "b/\\303\\274.c"\n${HUNK}`, { path: "ü.c" }],
  [
    "binary data",
    "diff --git a/x b/x\nindex 1..2\nGIT binary patch\nliteral 1\nIcmZPo000310RR91\n\n",
    { binary: true },
  ],
  ["a removed SQL comment", "--- a/x\n+++ b/x\n@@ -1,2 +1 @@\n--- note\n k\n", { deletions: 1 }],
])("reads %s", (_name, text, expected) => {
  expect(parseDiff(text)).toMatchObject([expected]);
});

it("accepts context whose leading space was stripped, and marks a hunk that was cut short", () => {
  expect(parseDiff("--- a/x\n+++ b/x\n@@ -1,3 +1,3 @@\n\n-a\n+b\n\tc\n")[0]!.hunks[0]!.damaged).toBe(false);
  const [cut] = parseDiff("--- a/x\n+++ b/x\n@@ -1,9 +1,9 @@\n-a\n+b\n-- \n2.50.0\n");
  expect(cut).toMatchObject({ deletions: 1, hunks: [{ damaged: true }] });
});

it("finds no diff in prose or in a quote", () => {
  expect(parseDiff(`--- before\n+++ after\n${sampleDiff().replace(/^/gm, "> ")}`)).toEqual([]);
});

it("hashes a rebased change alike, and another change differently", () => {
  const hash = (text: string) => hashDiff(parseDiff(text));
  expect(hash(sampleDiff().replace("-10,3 +10,3", "-90,3 +95,3").replace("lock()", "down()"))).toBe(hash(sampleDiff()));
  expect(hash(sampleDiff(undefined, "put(widget);"))).not.toBe(hash(sampleDiff()));
  expect(hash(sampleDiff("other.c"))).not.toBe(hash(sampleDiff()));
});

const mail = {
  messageId: "a@b",
  subject: "[PATCH 2/3] widget: fix",
  from: { name: "Ada", address: "ada@b" },
  attachments: [],
};

it("splits a patch mail as git am does", () => {
  const message = 'Why.\n\nFIXES: 0123456789ab ("widget: a title that the mailer\nwrapped")';
  const body = `From: Bo <bo@example.org>\n\n${message}\n---\nv2: better\nAcked-by: Not Committed <n@b>\n\n${sampleDiff()}-- \n2.50.0\n`;
  expect(readPatch({ ...mail, body })).toMatchObject({
    index: 2,
    title: "widget: fix",
    author: { name: "Bo", address: "bo@example.org" },
    commitMessage: message,
    notes: "v2: better\nAcked-by: Not Committed <n@b>",
    trailers: [{ name: "Fixes", value: '0123456789ab ("widget: a title that the mailer wrapped")' }],
    diffText: sampleDiff(),
  });
});

it("takes an attached patch when the body has none", () => {
  const attachments = [{ name: "fix.diff", text: sampleDiff() }];
  expect(readPatch({ ...mail, body: "See attached.\n", attachments })).toMatchObject({
    commitMessage: "See attached.",
    insertions: 1,
  });
});

it("marks the words that differ in a replaced line, unless it was rewritten", () => {
  const marks = (added: string) =>
    [...changedWords(parseDiff(sampleDiff(undefined, added))[0]!.hunks[0]!.lines).values()].map((pieces) =>
      pieces.filter(({ changed }) => changed).map(({ text }) => text),
    );
  expect(marks("kfree(widget);")).toEqual([["leak"], ["kfree"]]);
  expect(marks("return -EINVAL;")).toEqual([]);
});
