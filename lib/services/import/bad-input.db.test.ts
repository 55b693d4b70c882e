import { randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { LIMITS } from "@/lib/input/limits";
import { clusterOutline } from "@/lib/testing/clusters";
import { bugLines, useAfterFreeLog } from "@/lib/testing/crash-logs";
import { importFiles, testDatabase } from "@/lib/testing/database";

const db = testDatabase();

const SAVED_AS: Record<string, (text: string) => string | Buffer> = {
  "a byte order mark": (text) => `\uFEFF${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "UTF-16 with a mark": (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
  "big-endian UTF-16 without one": (text) => Buffer.from(text, "utf16le").swap16(),
  "NUL bytes": (text) => `\0\0${text.replace("Call Trace", "Call\0 Trace")}\0`,
  "invalid UTF-8": (text) => Buffer.from(text.replace("QEMU", "Q\xe9MU\xff"), "latin1"),
  gzip: (text) => gzipSync(text),
  "no final newline": (text) => text.trimEnd(),
};

test.each(Object.entries(SAVED_AS))("a log and JSON Lines with %s import as clean ones do", async (_, save) => {
  const summary = await importFiles(db, {
    log: save(useAfterFreeLog("alpha")),
    lines: save(bugLines([{ name: "beta" }, { name: "gamma" }])),
  });
  expect(summary).toMatchObject({ added: 3, rejections: [] });
  expect(await clusterOutline(db)).toEqual(["open: alpha", "open: beta", "open: gamma"]);
  expect(await db.report.count({ where: { corrupted: true } })).toBe(0);
});

test("a JSON array and indented objects import like JSON Lines", async () => {
  const [a, b, c, d] = ["a", "b", "c", "d"].map((name) => JSON.parse(bugLines([{ name }])));
  const indented = [c, d].map((bug) => JSON.stringify(bug, null, 2)).join("\n");
  expect(await importFiles(db, { array: JSON.stringify([a, b]), indented })).toMatchObject({
    added: 4,
    rejections: [],
  });
});

const manyBugs = gzipSync(bugLines(Array.from({ length: 400 }, (_, index) => ({ name: `f${index}` }))));

test.each([
  ["empty", "", /empty/],
  ["blank", " \r\n\n", /empty/],
  ["binary", randomBytes(5000).fill(1, 0, 4), /binary/],
  ["zip", Buffer.from("PK\x03\x04 rest"), /zip archive/],
  ["prose", "Dear all,\nthe machine feels slow today.\n", /No kernel crash/],
  ["truncated gzip", manyBugs.subarray(0, manyBugs.length - 200), /truncated/],
  [
    "gzip bomb",
    Buffer.concat(Array(2000).fill(gzipSync(Buffer.alloc(4 * 1024 * 1024, "a")))).subarray(0, 200_000),
    /unpacks to more than 50 MB/,
  ],
  ["oversized", Buffer.alloc(LIMITS.itemBytes + 1, "a\n"), /limit is 50 MB/],
])("a file that is %s is refused by name, and stores nothing", async (_, content, reason) => {
  const summary = await importFiles(db, { "input.dat": content });
  expect(summary).toMatchObject({
    added: 0,
    rejected: 1,
    rejections: [{ file: "input.dat", reason: expect.stringMatching(reason) }],
  });
  expect(await db.log.count()).toBe(0);
});

test("each bad line is reported with its cause, and the rest go in", async () => {
  const lines = [
    '{"report": broken}\n',
    bugLines([
      { name: "first" },
      { name: "day", date: "2025-02-30" },
      { name: "order", date: "01/02/2025" },
      { name: "typo", date: "2925-01-01" },
    ]),
    "\n",
    '{"title": "no report"}\n',
    bugLines([
      { name: "hash", fixCommits: [{ hash: "not hex" }] },
      { name: "last", subsystems: null, dupOf: "" },
    ]),
    bugLines([{ name: "cut" }]).slice(0, 300),
  ];
  const { added, rejections } = await importFiles(db, { "bugs.jsonl": lines.join("") });
  expect(added).toBe(2);
  expect(rejections.map(({ file, line, reason }) => `${file}:${line}: ${reason}`)).toEqual([
    expect.stringMatching(/^bugs.jsonl:1: This is not valid JSON/),
    expect.stringMatching(/^bugs.jsonl:3: "date" "2025-02-30" is not a date/),
    expect.stringMatching(/^bugs.jsonl:4: "date" "01\/02\/2025" is not a date/),
    'bugs.jsonl:5: "date" 2925-01-01 is in the future.',
    'bugs.jsonl:7: "report" is missing or is not text.',
    'bugs.jsonl:8: "fixCommits.0.hash" must be 7 or more hex digits.',
    "bugs.jsonl:10: The JSON is cut short.",
  ]);
});

test("a record whose report cannot be parsed is kept, NULs and half surrogates and all", async () => {
  const line = String.raw`{"report": "it just \u0000 hung \ud800 \\u0000", "title": "lost \u0000connection \udc00"}`;
  expect(await importFiles(db, { "bugs.jsonl": line })).toMatchObject({ added: 1, rejected: 0 });
  expect(await db.report.findFirstOrThrow()).toMatchObject({
    crash: null,
    corrupted: true,
    text: "it just  hung \uFFFD \\u0000",
  });
  expect((await db.cluster.findFirstOrThrow()).title).toBe("lost connection \uFFFD");
});
