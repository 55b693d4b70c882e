import { expect, test } from "vitest";
import { bugLines } from "@/lib/testing/crash-logs";
import { importFiles, testDatabase } from "@/lib/testing/database";

const db = testDatabase();

const lines = bugLines([{ name: "alpha" }, { name: "beta" }]).trim();
const indented = lines.replace(/^.+$/gm, (line) => JSON.stringify(JSON.parse(line), null, 2));

test.each([
  ["lines", lines],
  ["indented objects", indented],
])("%s that end in CR alone read like the clean file", async (_, text) => {
  expect(await importFiles(db, { mac: text.replaceAll("\n", "\r") })).toMatchObject({ added: 2, rejected: 0 });
  expect(await importFiles(db, { clean: text })).toMatchObject({ added: 0, unchanged: 2 });
});

test("a bad line among them is named by its number", async () => {
  const { rejections } = await importFiles(db, { mac: `${lines}\n{"id": "cut\n`.replaceAll("\n", "\r") });
  expect(rejections).toEqual([{ file: "mac", line: 3, reason: "The JSON is cut short." }]);
});

test("a title in another encoding is refused, and not stored garbled", async () => {
  const line = JSON.stringify({ ...JSON.parse(bugLines([{ name: "alpha" }])), title: "Größe" });
  const { rejections } = await importFiles(db, { old: Buffer.from(line, "latin1") });
  expect(rejections).toMatchObject([{ line: 1, reason: expect.stringContaining("not UTF-8") }]);
});
