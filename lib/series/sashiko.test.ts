import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { readSashikoFindings } from "./sashiko";

const body = readFileSync(new URL("fixtures/sashiko-new-and-pre-existing.txt", import.meta.url), "utf8");
const from = { name: "", address: "sashiko-bot@example.org" };

it("pairs each listed finding with its inline comment and place", () => {
  expect(readSashikoFindings({ from, body })).toMatchObject([
    {
      severity: "high",
      preExisting: false,
      text: "`widget_close()` frees the widget while its timer may still run.",
      file: "net/widget/core.c",
      quotedLine: "+\tkfree(widget);",
    },
    { preExisting: false, detail: "Is the queue length safe to read without the lock?", file: "net/widget/queue.c" },
    { severity: "low", preExisting: true, detail: null, file: null },
  ]);
});

it("finds none in a clean review, or in a person's copy of one", () => {
  expect(readSashikoFindings({ from, body: "Sashiko has reviewed this patch and found no issues.\n" })).toEqual([]);
  expect(readSashikoFindings({ from: { name: "Rex", address: "rex@example.org" }, body })).toEqual([]);
});
