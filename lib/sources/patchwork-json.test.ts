import { expect, it } from "vitest";
import { readPostings } from "@/lib/cli/read-postings";
import { PATCHWORK } from "@/lib/testing/patchwork";
import { scratchFolder } from "@/lib/testing/scratch";
import { readPatchworkObject } from "./patchwork-json";

const read = (json: string) => readPostings([scratchFolder({ "pw.json": json })]);
const { series, patch, comment, check, accepted } = PATCHWORK;

it.each([
  ["an array", JSON.stringify([series, patch, comment], null, 2)],
  ["lines, with the series last", [comment, patch, series].map((item) => JSON.stringify(item)).join("\n")],
])("rebuilds a posting from %s", async (_name, json) => {
  expect((await read(json)).postings).toMatchObject([
    {
      rootMessageId: "c@example.org",
      title: "Widget fixes",
      version: 2,
      complete: true,
      replyCount: 1,
      date: new Date("2026-03-02Z"),
      patches: [{ commitMessage: "Set x =3D y.", insertions: 1 }],
    },
  ]);
});

it("calls a series incomplete until its patches' text is there", async () => {
  expect((await read(JSON.stringify(series))).postings).toMatchObject([{ patchCount: 1, complete: false }]);
});

it("reads states, events and checks, and keeps only web links", async () => {
  const patchKey = "patchwork.example/7";
  expect((await readPatchworkObject(patch)).statuses).toMatchObject([
    { patchKey, state: "changes-requested", statedAt: null },
  ]);
  expect((await readPatchworkObject(accepted)).statuses).toMatchObject([
    { state: "accepted", statedAt: new Date("2026-03-05Z") },
  ]);
  expect((await readPatchworkObject(check)).checks).toMatchObject([{ patchKey, state: "fail", targetUrl: null }]);
});

it("names a bad item and its field, and reads the rest", async () => {
  const { postings, rejections } = await read(JSON.stringify([{ ...comment, date: "soon" }, patch]));
  expect(postings).toHaveLength(1);
  expect(rejections[0]!.reason).toBe('Item 1: This Patchwork message has a bad "date": not a date.');
  expect((await read(JSON.stringify(patch).slice(0, -30))).rejections[0]!.reason).toContain("broken or cut off");
});
