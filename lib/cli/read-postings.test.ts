import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { mailText, mboxText, patchBody, sampleDiff, type TestMail } from "@/lib/testing/mail";
import { runCli } from "@/lib/testing/run-cli";
import { scratchFolder } from "@/lib/testing/scratch";
import { readPostings } from "./read-postings";

const SEPARATOR_IN_PROSE = "From here on Mon Mar  2 10:00:00 2026 it leaks.";
const SERIES: TestMail[] = [
  { id: "c", subject: "[PATCH v2 0/2] widgets" },
  { id: "p1", subject: "[PATCH v2 1/2] one", under: ["c"], body: patchBody(`Why:\n\n${SEPARATOR_IN_PROSE}`) },
  { id: "p2", subject: "[PATCH v2 2/2] two", under: ["c"] },
  { id: "r", subject: "Re: [PATCH v2 0/2] widgets", under: ["c"], body: "Applied, thanks!" },
];
const mbox = mboxText(SERIES);
const read = (files: Record<string, string | Uint8Array>) => readPostings([scratchFolder(files)]);
const formatPatch = (prefix: string, from: string, day: number) =>
  `From ${"a".repeat(40)} Mon Sep 17 00:00:00 2001\nFrom: ${from}\nDate: ${day} Mar 2026 10:00:00 +0000\n` +
  `Subject: [PATCH ${prefix}] day ${day}\n\n${patchBody(`Why:\n\n${SEPARATOR_IN_PROSE}`)}\n`;

describe("readPostings", () => {
  it.each<[string, Record<string, string | Uint8Array>]>([
    ["an mbox", { box: mbox }],
    ["gzip", { box: gzipSync(mbox) }],
    ["CRLF and a byte order mark", { box: `\uFEFF${mbox.replaceAll("\n", "\r\n")}` }],
    ["UTF-16", { box: Buffer.from(`\uFEFF${mbox}`, "utf16le") }],
    ["bare CR line ends", { box: mbox.replaceAll("\n", "\r") }],
    ["no-break spaces in its first line", { box: mbox.replace(/.*/, (line) => line.replaceAll(" ", "\u00a0")) }],
    ["colour codes on its first line", { box: mbox.replace(/.*/, "\x1b[33m$&\x1b[m") }],
    ["two copies", { one: mbox, two: mbox }],
    ["a maildir", Object.fromEntries(SERIES.map((mail, n) => [`cur/${9 - n}:2,S`, mailText(mail)]))],
  ])("reads %s", async (_name, files) => {
    const { postings, rejections } = await read(files);
    expect(rejections).toEqual([]);
    expect(postings).toMatchObject([{ rootMessageId: "c@example.org", version: 2, complete: true, insertions: 2 }]);
    expect(postings[0]!.patches[0]!.commitMessage).toContain(`\n${SEPARATOR_IN_PROSE}`);
  });

  it("keeps format-patch files together by their order, whoever wrote each commit and when", async () => {
    const { postings } = await read({
      "a/0001.patch": formatPatch("1/2", "ada@example.org", 1),
      "a/0002.patch": formatPatch("2/2", "bo@example.org", 20),
      "b.mbox": formatPatch("1/2", "ada@example.org", 21) + formatPatch("2/2", "ada@example.org", 2),
    });
    expect(postings.map(({ patches }) => patches.map(({ title }) => title))).toEqual([
      ["day 1", "day 20"],
      ["day 21", "day 2"],
    ]);
  });

  it.each([
    ["a bare diff", sampleDiff(), "Change net/widget/core.c", ""],
    ["git diff --color", sampleDiff().replace(/^[-+].*/gm, "\x1b[32m$&\x1b[m"), "Change net/widget/core.c", ""],
    ["a diff under a message", `widget: fix\n\nWhy.\n\n${sampleDiff()}`, "widget: fix", "Why."],
    ["a diff in a code fence", `\`\`\`diff\n${sampleDiff()}\`\`\`\n`, "Change net/widget/core.c", ""],
    [
      "git show",
      `commit ${"a".repeat(40)}\nAuthor: Ada <ada@example.org>\nDate:   Mon Mar 2 10:00:00 2026 +0100\n\n    widget: fix\n    \n    Why.\n\n${sampleDiff()}`,
      "widget: fix",
      "Why.",
    ],
    ["a subject without a sender", `Subject: [PATCH] widget: fix\n\nWhy.\n---\n${sampleDiff()}`, "widget: fix", "Why."],
  ])("reads %s as one patch", async (_name, text, title, commitMessage) => {
    expect((await read({ text })).postings).toMatchObject([
      { title, patches: [{ commitMessage, diffText: sampleDiff() }] },
    ]);
  });

  it("names the file and line of a malformed message, and reads the rest", async () => {
    const { postings, rejections } = await read({
      box: `From mboxrd@z Thu Jan  1 00:00:00 1970\ntorn\n\n${mbox}`,
      empty: "",
      prose: "Hello",
    });
    expect(postings).toHaveLength(1);
    expect(rejections).toMatchObject([
      { file: expect.stringMatching(/box$/), line: 1, reason: expect.stringContaining("no From header") },
      { reason: "The file is empty." },
      { reason: "This is not a mailbox, a mail message or a diff." },
    ]);
  });
});

it("`series --json` prints a line per posting, and exits 1 when something was rejected", async () => {
  const result = await runCli(["series", "--json", "-", join(scratchFolder(), "missing")], { input: mbox });
  expect(result.jsonLines()).toMatchObject([
    {
      rootMessageId: "c@example.org",
      seriesId: "c@example.org",
      patchCount: 2,
      replyCount: 1,
      applied: true,
      aiDisclosed: false,
      syzbotIds: [],
      findings: [],
    },
  ]);
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining("missing: There is no such file") });
});
