import { expect, test } from "vitest";
import { patchReply } from "@/lib/testing/model-server";
import { applyEdit } from "./edits";
import { readChoice, readHypotheses, readPatches } from "./replies";

test.each([
  "HYPOTHESIS 1: A race.\nHYPOTHESIS 2: A leak.",
  "Sure!\r\n\r\n**Hypothesis 1:** A race.\r\n\r\n**Hypothesis 2**: A leak.",
  "### Hypothesis 1\nA race.\n### Hypothesis 2\nA leak.",
  "<think>HYPOTHESIS 1: Hmm.</think>\n1. A race.\n2. A leak.\n3. A leak.",
])("reads hypotheses from %j", (reply) => {
  expect(readHypotheses(reply, 3)).toEqual(["A race.", "A leak."]);
});

test("takes the last choice, and none that was not offered", () => {
  expect(readChoice("My first choice: 1. But no.\n**CHOICE:** Hypothesis 3", 3)).toBe(2);
  expect(readChoice("2", 3)).toBe(1);
  expect(readChoice("CHOICE: 4", 3)).toBeNull();
});

test("reads a patch dressed in Markdown", () => {
  const reply =
    "## Patch 1\n**SUBJECT:** [PATCH] ring: fix\n**WHY:** First.\nSecond.\n```c\nnet/__ring.c\n<<<<<<< SEARCH\na\n=======\n>>>>>>> REPLACE\n```\nGood luck!";
  expect(readPatches(reply, 3)).toEqual([
    {
      subject: "ring: fix",
      explanation: "First.\nSecond.",
      edits: [{ file: "net/__ring.c", search: "a", replace: "" }],
    },
  ]);
});

test("drops the whole of a patch that was cut off", () => {
  const reply = `${patchReply(1, "whole", "a.c", "a", "b")}${patchReply(2, "half", "a.c", "a", "c")}<<<<<<< SEARCH\nd\n===`;
  expect(readPatches(reply, 3).map(({ subject }) => subject)).toEqual(["whole"]);
});

test.each([
  ["\tif (a)\n\t\tb();\n", "    if (a)\n        b();", "    if (a)\n        c();", { text: "\tif (a)\n\t\tc();\n" }],
  ["a();\r\nb();\r\n", "a();\nb();", "b();\na();", { text: "b();\r\na();\r\n" }],
  ["x = a + 1;\n", "a + 1", "$& + 2", { text: "x = $& + 2;\n" }],
  ["a();\nb();\n", "a();", "", { text: "b();\n" }],
  ["a();\na();\n", "a();", "b();", { problem: "the SEARCH text matches in 2 places" }],
  ["a();\n", " ", "b();", { problem: "the SEARCH text is empty" }],
])("applies an edit to %j", (source, search, replace, expected) => {
  expect(applyEdit(source, { file: "a.c", search, replace })).toEqual(expected);
});
