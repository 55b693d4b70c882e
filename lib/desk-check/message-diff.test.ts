import { expect, test } from "vitest";
import { hunk } from "@/lib/series/hunk";
import { findings, newFile, seriesOf } from "@/lib/testing/patches";

const DIFF = hunk(
  "net/a.c",
  10,
  " int kept_call(void);\n-#define OLD_LIMIT 1\n+#define NET_NEW_LIMIT 2 /* not ONLY_SAID */",
);
const claimed = (message: string) =>
  findings("message-diff", seriesOf([message, DIFF])).map((line) => /patch (.*), but/.exec(line)?.[1]);

test.each([
  ["Add FLOW_MAX.", ["adds FLOW_MAX"]],
  ["This patch also introduces a new helper,\n`flow_get()`, for callers.", ["adds flow_get()"]],
  ["Add the NET_NEW_LIMIT, A_B and C_D flags.", ["adds A_B", "adds C_D"]],
  ["Add ONLY_SAID, to be used in a later patch.", ["adds ONLY_SAID"]],
  ["A FLOW_MAX limit is added.", ["adds FLOW_MAX"]],
  ["Fix it by removing kept_call().", ["removes kept_call()"]],
  [" - drop NET_NEW_LIMIT", ["removes NET_NEW_LIMIT"]],
  ["Rename OLD_LIMIT to MAX_LIMIT.", ["renames something to MAX_LIMIT"]],
])("objects to %j", (message, claims) => expect(claimed(message)).toEqual(claims));

test.each([
  "Add NEW_LIMIT and remove OLD_LIMIT.",
  "Rename OLD_LIMIT to NET_NEW_LIMIT.",
  "Add a check to flow_get().",
  "Add kept_call() error handling.",
  "Commit 0123456789ab added flow_get().",
  "A later patch will add flow_get().",
  "Remove flow_get() in a later patch.",
  "We could add flow_get().",
  "Do not remove flow_get().",
  "The caller drops flow_lock before it sleeps.",
  'Fixes: 0123456789ab ("net: add flow_get()")',
  "Changes in v2:\n - drop flow_get()",
])("accepts %j", (message) => expect(claimed(message)).toEqual([]));

test("cites the message's line, and lets a sentence about the series rest on another patch", () => {
  const later = newFile("net/b.c", "int flow_get(void);");
  expect(findings("message-diff", seriesOf(["This series adds flow_get().", DIFF], later))).toEqual([]);
  expect(findings("message-diff", seriesOf(["Why.\n\nAdd flow_get().", DIFF], later))).toEqual([
    "5: The message says that the patch adds flow_get(), but no added code has that name.",
  ]);
});

test("a comment may not name what the series removes, unless it only moves", () => {
  const removal = hunk("net/a.c", 10, "-static void flow_put(void)\n-{\n-}\n /* Pairs with flow_put(). */");
  expect(findings("message-diff", seriesOf(removal))).toEqual([
    "10: This comment names flow_put(), which the series removes.",
  ]);
  expect(findings("message-diff", seriesOf(removal, newFile("net/b.c", "void flow_put(void)\n{\n}")))).toEqual([]);
});
