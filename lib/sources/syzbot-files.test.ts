import { join } from "node:path";
import { expect, it } from "vitest";
import { InputFile } from "@/lib/input/input-file";
import { scratchFolder } from "@/lib/testing/scratch";
import { SAMPLE_BUG, sampleBugJson } from "@/lib/testing/syzbot-samples";
import type { RecordItem } from "./manager-workdir";
import { isExportedBug, readExportedBug, readSyzbotJsonFile } from "./syzbot-files";

async function collect(items: AsyncIterable<RecordItem>) {
  const all: RecordItem[] = [];
  for await (const item of items) all.push(item);
  return all;
}

async function read(document: unknown) {
  const folder = scratchFolder({ file: typeof document === "string" ? document : JSON.stringify(document) });
  return collect(readSyzbotJsonFile(await InputFile.open("bug.json", join(folder, "file"))));
}

it("joins a bug to its mail by extid, and keeps its reproducers as links", async () => {
  expect(await read(sampleBugJson())).toMatchObject([
    {
      record: {
        outsideIds: [{ id: SAMPLE_BUG.extid }, { id: SAMPLE_BUG.id }, {}],
        titleIsProvisional: true,
        firstSeenAt: new Date("2026-02-27T08:00:00Z"),
        evidence: [],
        reproducers: [
          {
            url: "https://syzkaller.appspot.com/x/repro.syz?x=3",
            kernelRepository: "https://git.example.org/linux.git",
            kernelCommit: "aaaa1111bbbb",
            configUrl: "https://syzkaller.appspot.com/x/.config?x=2",
          },
          { language: "c" },
        ],
      },
    },
  ]);
});

it("does not take the day syzbot learned of a fix for the commit's date", async () => {
  const fields = {
    "fix-time": "2026-03-08T00:00:00Z",
    "fix-commits": [{ title: "frob: fix" }],
    "first-crash": "0001-01-01T00:00:00Z",
  };
  const fix = { kind: "fix", commit: { title: "frob: fix", date: undefined }, statedAt: new Date("2026-03-08") };
  expect(await read(sampleBugJson(fields))).toMatchObject([{ record: { firstSeenAt: undefined, evidence: [fix] } }]);
});

it.each([
  ["fixed on 2026/03/09 10:00", "fixed"],
  ["closed as dup on 2026/03/09 10:00", "duplicate"],
  ["closed as invalid on 2026/03/09 10:00", "invalid"],
  ["auto-obsoleted due to no activity on 2026/03/09 10:00", "obsolete"],
])("reads the status %s", async (status, reason) => {
  const evidence = [{ kind: "closed", reason, statedAt: new Date("2026-03-09T10:00:00Z") }];
  expect(await read(sampleBugJson({ status }))).toMatchObject([{ record: { evidence } }]);
});

it("reads a list past a bad entry", async () => {
  expect(
    await read({ version: 1, Bugs: [{ title: "a" }, { title: "b (2)", link: `/bug?id=${SAMPLE_BUG.id}` }] }),
  ).toMatchObject([
    { rejection: { file: "bug.json, entry 1" } },
    { record: { title: "b (2)", outsideIds: [{ id: SAMPLE_BUG.extid }, {}, {}] } },
  ]);
});

it("reads one bug a line past a line that is cut off", async () => {
  const line = JSON.stringify(sampleBugJson());
  expect(await read(`${line}\r\n${line.slice(0, 40)}\r\n${line}\r\n`)).toMatchObject([
    { record: {} },
    { rejection: { file: "bug.json, entry 2" } },
    { record: {} },
  ]);
});

it("says what is wrong with a file", async () => {
  await expect(read('{"version": 1, "ti')).rejects.toThrow("damaged or cut off");
  expect(await read(sampleBugJson({ version: 2 }))).toMatchObject([
    { rejection: { reason: expect.stringContaining("only version 1") } },
  ]);
});

it("keeps no link that is not a web link", async () => {
  expect(await read(sampleBugJson({ crashes: [{ "c-reproducer": "javascript:void(0)" }] }))).toMatchObject([
    { record: { reproducers: [] } },
  ]);
});

it("gives an exported bug the text of its C reproducer", async () => {
  const files = {
    [`${SAMPLE_BUG.id}/details.json`]: JSON.stringify(sampleBugJson()),
    [`${SAMPLE_BUG.id}/4.c`]: "int main;",
  };
  const folder = join(scratchFolder(files), SAMPLE_BUG.id);
  expect(await isExportedBug(folder)).toBe(true);
  expect(await collect(readExportedBug(folder))).toMatchObject([
    { record: { reproducers: [{ language: "syz" }, { text: "int main;" }] } },
  ]);
});
