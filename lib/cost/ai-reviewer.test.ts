import { expect, test } from "vitest";
import { COSTING } from "@/lib/testing/cost-history";
import { reviewerFigures } from "./ai-reviewer";
import { suggestClass } from "./finding";

const claim = (verdict, checkingMinutes = null) => ({ verdict, count: 1, checkingMinutes });
const figures = (claims, human = []) => reviewerFigures({ postings: 1, entries: [], claims, human }, COSTING);

test("an unverified claim is neither right nor wrong", () => {
  expect(figures([claim("unverified")], [{ count: 1, reproduced: 0 }])).toMatchObject({
    checked: 0,
    wrongShare: null,
    overlap: null,
  });
  expect(figures([claim("unverified"), claim("false", 20), claim("confirmed", 10)])).toMatchObject({
    wrongShare: 0.5,
    minutesPerConfirmed: 30,
  });
});

test("a class is suggested with the words that led to it, or not at all", () => {
  expect(suggestClass("A race leads to a Use-After-Free")).toEqual({
    findingClass: "security",
    because: "Use-After-Free",
  });
  expect(suggestClass("The trace is wrong")).toBeNull();
});
