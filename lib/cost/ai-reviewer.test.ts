import { expect, test } from "vitest";
import { COSTING } from "@/lib/testing/cost-history";
import { reviewerFigures } from "./ai-reviewer";
import { suggestClass } from "./finding";

const claim = (verdict, sameAsId = null, checkingMinutes = null) => ({ verdict, sameAsId, checkingMinutes });
const figures = (findings, humanFindings = []) =>
  reviewerFigures([{ reviewer: "Bot", subsystems: [], entries: [], findings, humanFindings }], COSTING);

test("an unverified claim is neither right nor wrong", () => {
  expect(figures([claim("unverified")], [{ id: 1, verdict: "unverified" }])).toMatchObject({
    checked: 0,
    wrongShare: null,
    overlap: null,
  });
  expect(figures([claim("unverified"), claim("false", null, 20), claim("confirmed", null, 10)])).toMatchObject({
    wrongShare: 0.5,
    minutesPerConfirmed: 30,
  });
});

test("two claims that repeat one human finding reproduce it once, and a false human finding is no miss", () => {
  const human = ["confirmed", "confirmed", "false"].map((verdict, id) => ({
    id,
    findingClass: null,
    verdict,
  }));
  const repeats = [claim("same_as_human", 0), claim("same_as_human", 0)];
  expect(figures(repeats, human)).toMatchObject({ overlap: 0.5, unique: 0, uniqueWrongShare: null });
});

test("a class is suggested with the words that led to it, or not at all", () => {
  expect(suggestClass("A race leads to a Use-After-Free")).toEqual({
    findingClass: "security",
    because: "Use-After-Free",
  });
  expect(suggestClass("The trace is wrong")).toBeNull();
});
