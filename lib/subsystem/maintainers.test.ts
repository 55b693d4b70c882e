import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { crashLog } from "@/lib/testing/crash-fixtures";
import { looksLikeMaintainers, readMaintainers } from "./maintainers-file";
import { foldersAbove, foldersOf, matchSections } from "./maintainers-match";

const FILE = readFileSync(new URL("fixtures/few-sections.txt", import.meta.url), "utf8");
const { sections } = readMaintainers(FILE);

test("reads each section, and not the preamble", () => {
  expect(sections).toHaveLength(6);
  expect(sections[0]).toMatchObject({
    title: "LAMP DRIVER",
    status: "Maintained",
    maintainers: ["Lamp Keeper <lamp@example.org>"],
    reviewers: ['"Second, Reader" <reader@example.org>'],
  });
  expect(readMaintainers(FILE.replaceAll("\n", " \r\n").replaceAll(":\t", ":      ")).sections).toEqual(sections);
});

test("is told from other text", () => {
  expect(
    [FILE, crashLog("hung-task"), "M: a note\nF: another\n".padEnd(60, "\ntext")].map(looksLikeMaintainers),
  ).toEqual([true, false, false]);
});

test.each([
  ["drivers/usb/misc/lamp-core.c", ["F: drivers/usb/misc/lamp*.[ch]", "F: drivers/usb/"]],
  ["drivers/usb/misc/lamp/core.c", ["F: drivers/usb/"]],
  ["drivers/usb/serial/bus.c", ["F: */"]],
  ["drivers/usb/host/ehci-quilt.c", ["F: drivers/usb/", "N: [^a-z]quilt"]],
  ["include/linux/lamp/core.h", ["F: include/linux/lamp"]],
  ["include/linux/lamplight.h", ["F: */"]],
  ["fs/inode.c", ["F: fs/*"]],
  ["fs/ext4/inode.c", ["F: fs/ext4/"]],
  ["Documentation/admin-guide/fs/ext4.rst", ["F: Documentation/**/ext4*.rst"]],
])("%s", (path, rules) => {
  const nearby = sections.filter((section) => foldersOf(section).some((folder) => foldersAbove(path).includes(folder)));
  expect(matchSections(nearby, [path]).map((match) => match.rule)).toEqual(rules);
});

test("a bad line is reported, and the rest of its section is kept", () => {
  const file = readMaintainers("F:\tnowhere/\nLAMP\nM:\tNo Address\nN:\t(a+)+$\nN:\tlamp(\nF:\t[lamp\nF:\tlamp/\n");
  expect(file.problems.map(({ line, reason }) => `${line} ${reason.split("since ")[1]}`)).toEqual([
    "1 no section's title stands above it.",
    "3 it has no mail address.",
    "4 its pattern repeats too much to match quickly.",
    "5 its pattern is not valid.",
    "6 its pattern is not valid.",
  ]);
  expect(file.sections).toMatchObject([{ filePatterns: ["lamp/"], namePatterns: [] }]);
});

test("a name in another encoding is reported, and not stored garbled", () => {
  const { problems } = readMaintainers("FROB\nM:\tZo\uFFFD <z@example.org>\nF:\tdrivers/frob/\n");
  expect(problems).toEqual([{ line: 2, reason: expect.stringContaining("not UTF-8") }]);
});
