import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { scratchFolder } from "@/lib/testing/scratch";
import { commitInTag, isManagerFolder, type RecordItem, readManagerFolder } from "./manager-workdir";

const CRASH = `crashes/${"a".repeat(40)}`;

function workdir(files: Record<string, string>) {
  const inCrash = Object.entries(files).map(([name, text]) => [`${CRASH}/${name}`, text]);
  return scratchFolder({ "corpus.db": "\0", ...Object.fromEntries(inCrash) });
}

async function read(folder: string) {
  const items: RecordItem[] = [];
  for await (const item of readManagerFolder(folder)) items.push(item);
  return items;
}

it("prefers each slot's report to its log, dates it by the file, and skips what is not a crash", async () => {
  const folder = workdir({
    description: "WARNING in frob\r\n",
    log0: "raw",
    report0: "symbolized",
    tag0: "aaaa1111bbbb",
    log10: "only a log",
    repro0: "a failed attempt",
    vmcore: "\0",
  });
  utimesSync(join(folder, CRASH, "report0"), 0, new Date("2026-03-01"));
  const first = { bytes: Buffer.from("symbolized"), kernelCommit: "aaaa1111bbbb", date: new Date("2026-03-01") };
  expect(await read(folder)).toMatchObject([
    { record: { title: "WARNING in frob", logs: [first] } },
    { record: { logs: [{ bytes: Buffer.from("only a log") }] } },
  ]);
});

it("reads a folder that holds only a reproducer", async () => {
  const folder = workdir({
    description: "memory leak in frob\n",
    "repro.prog": "# {Threaded:true}\nclose(0)\n",
    "repro.cprog": "int main;",
  });
  expect(await read(join(folder, CRASH))).toMatchObject([
    {
      record: {
        logs: [],
        reproducers: [
          { language: "syz", options: "{Threaded:true}" },
          { language: "c", text: "int main;" },
        ],
      },
    },
  ]);
});

it("rejects a crash without a title", async () => {
  expect(await read(workdir({ description: "", log0: "raw" }))).toMatchObject([
    { rejection: { reason: expect.stringContaining("description") } },
  ]);
});

it("claims a workdir and a crash, but not a folder of logs", async () => {
  const folder = workdir({ description: "x", log0: "raw" });
  const others = scratchFolder({ description: "notes", "crashes/boot.log": "raw" });
  expect(await Promise.all([folder, join(folder, CRASH), others].map(isManagerFolder))).toEqual([true, true, false]);
});

it("takes a tag for a commit only when it looks like one", () => {
  expect(["v6.9-12-gaaaa1111bbbb\n", "nightly", "20260301"].map(commitInTag)).toEqual([
    "aaaa1111bbbb",
    undefined,
    undefined,
  ]);
});
