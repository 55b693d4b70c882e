import { expect, test } from "vitest";
import { hunk } from "@/lib/series/hunk";
import { findings, newFile, seriesOf } from "@/lib/testing/patches";
import { measure } from "./desk-check";
import { judge } from "./judge";

test.each([
  ["a reversed number", newFile("net/a.c", "limit = \u202e1024\u202c;"), "return"],
  ["an isolate in a script", newFile("scripts/a.sh", "# \u2067 exit"), "return"],
  ["a reversed file name", newFile("net/a\u202e.c", "x();"), "return"],
  ["a zero-width space", newFile("net/a.c", "is_\u200badmin();"), "warn"],
  ["a joiner in a name", newFile("net/a.c", "is_\u200dadmin();"), "warn"],
  ["taking one out", hunk("net/a.c", 5, "-limit = \u202e1024;\n+limit = 1024;"), "pass"],
  ["other scripts and emoji", newFile("CREDITS", "N: Zoë 山田 می\u200cرود ❤\ufe0f\u200d🔥\f"), "pass"],
])("%s", (_, diff, verdict) => expect(judge(measure(seriesOf(diff))).verdict).toBe(verdict));

test("the evidence names the characters, and a message only warns", () => {
  const series = seriesOf(["Raise it to \u202e1024\u202c.", newFile("net/a.c", "x();")]);
  expect(findings("hidden-text", series)).toEqual([expect.stringMatching(/^3: It holds U\+202E, U\+202C, so/)]);
  expect(judge(measure(series)).verdict).toBe("warn");
});

test("measurements stored before a gate existed can still be judged", () => {
  const { "hidden-text": _, ...older } = measure(seriesOf(newFile("net/a.c", "x();")));
  expect(judge(older).verdict).toBe("pass");
});
