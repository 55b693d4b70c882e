import { describe, expect, it } from "vitest";
import { describeRejections } from "./rejection";

const lines = (from, to, reason = "Bad.", file = "a") =>
  Array.from({ length: to - from + 1 }, (_, at) => ({ file, line: from + at, reason }));
const firstFive = ["a:1: Bad.", "a:2: Bad.", "a:3: Bad.", "a:4: Bad.", "a:5: Bad."];

describe("describeRejections", () => {
  it("gives the rest of a long run as a range", () => {
    expect(describeRejections(lines(1, 6000))).toEqual([...firstFive, "a:6-6000: Bad."]);
  });

  it("gives one line left over as itself", () => {
    expect(describeRejections(lines(1, 6))).toEqual([...firstFive, "a:6: Bad."]);
  });

  it.each([
    ["a line that was read", lines(10, 10), "a:10: Bad."],
    ["another reason", lines(9, 9, "Worse."), "a:9: Worse."],
    ["another file", lines(9, 9, "Bad.", "b"), "b:9: Bad."],
  ])("ends a run at %s", (_, next, text) => {
    expect(describeRejections([...lines(1, 8), ...next])).toEqual([...firstFive, "a:6-8: Bad.", text]);
  });

  it("never folds rejections that have no line", () => {
    expect(describeRejections(Array(8).fill({ file: "a", reason: "Bad." }))).toHaveLength(8);
  });
});
