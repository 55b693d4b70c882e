import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchRepository } from "@/lib/testing/git-repository";
import { scratchFolder } from "@/lib/testing/scratch";
import { asCommitMessage, formatPatchFile, withTrailers } from "./patch-file";
import { draftSyzTestMail } from "./syz-test-mail";

const ID = "0123456789abcdef0123";
const facts = { syzbotIds: [ID], cause: { hash: "a".repeat(40), title: "ring: add it" }, assisted: true };
const TRAILERS = `Fixes: aaaaaaaaaaaa ("ring: add it")
Reported-by: syzbot+${ID}@syzkaller.appspotmail.com
Closes: https://syzkaller.appspot.com/bug?extid=${ID}`;
const diff = (from: string, to: string) => `--- a/ring.c\n+++ b/ring.c\n@@ -1 +1 @@\n-${from}\n+${to}\n`;

test("git am takes a series, whatever its titles and messages hold", () => {
  const tree = scratchRepository();
  tree.commit("Start", { "ring.c": "a\n" });
  const date = new Date("2026-03-01T10:00:00Z");
  const patches = [
    {
      title: "ring: präpare\nBcc: x@example.org",
      author: { name: "Ä, B", address: "a@example.org" },
      date,
      commitMessage: "One.\n---\nTwo.",
      diffText: diff("a", "b"),
    },
    { title: "ring: fix", author: { name: "", address: "" }, date, commitMessage: "", diffText: diff("b", "c") },
  ];
  const file = join(scratchFolder(), "series.patch");
  writeFileSync(file, formatPatchFile(patches, facts));
  tree.git("am", file);
  const show = (revision: string) => tree.git("log", "-1", "--format=%an|%s|%b", revision);
  expect(show("HEAD~")).toBe("Ä, B|ring: präpare Bcc: x@example.org|One.\n ---\nTwo.\n\nAssisted-by: LLM");
  expect(show("HEAD")).toBe(`Oopsdesk draft|ring: fix|${TRAILERS}\nAssisted-by: LLM`);
});

test("keeps the author's own sign-off last, and repeats no trailer", () => {
  const signed = withTrailers("Why.\n\nSigned-off-by: A <a@example.org>", { ...facts, assisted: false });
  expect(signed).toBe(`Why.\n\n${TRAILERS}\nSigned-off-by: A <a@example.org>`);
  expect(withTrailers(signed, { ...facts, assisted: false })).toBe(signed);
});

test("a model's prose can neither sign for anyone nor command syzbot", () => {
  const prose = `From: A <a@example.org>\nWhy.\n\n  signed-off-by: A <a@example.org>\n#syz invalid\n${"x".repeat(70)} Acked-by: A`;
  expect(asCommitMessage(prose)).toBe(`Why.\n\n${"x".repeat(70)}`);
});

test("the test request names a tree only when it has a repository and a commit", () => {
  const request = { syzbotId: ID, bugTitle: "WARNING in ring_pop", diffs: [diff("a", "b")], commit: "abc123" };
  expect(draftSyzTestMail(request).body).toBe(`#syz test\n\n${diff("a", "b")}`);
  expect(draftSyzTestMail({ ...request, repository: "https://example.org/linux.git" }).body).toMatch(
    /^#syz test: https:\/\/example.org\/linux.git abc123\n/,
  );
});
