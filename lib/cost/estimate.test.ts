import { expect, test } from "vitest";
import { checkFormula, DEFAULT_FORMULA, estimateMinutes, fitFormula } from "./estimate";
import { sum } from "./statistics";

const truth = { perMail: 10, perHundredWords: 2, perHundredLines: 30 };
const samples = Array.from({ length: 12 }, (_, i) => {
  const work = { mails: 1 + (i % 4), words: ((i * 7) % 5) * 400, linesRead: (i % 3) * 150 };
  return { ...work, minutes: estimateMinutes(work, truth) };
});

test("ten logged versions refit the formula to the one behind them", () => {
  const { formula, medianError } = checkFormula(fitFormula(DEFAULT_FORMULA, samples), samples);
  for (const term of Object.keys(truth)) expect(formula[term]).toBeCloseTo(truth[term], 1);
  expect(medianError).toBeLessThan(0.01);
});

test("too few samples give no fit", () => {
  const withoutMail = { mails: 0, words: 0, linesRead: 0, minutes: 30 };
  expect(fitFormula(DEFAULT_FORMULA, [...samples.slice(0, 9), withoutMail])).toBeNull();
});

test("on contrary data no term turns negative, a term set to 0 stays off, and the total is kept", () => {
  const contrary = samples.map((sample) => ({ ...sample, minutes: 2000 - sample.words }));
  const formula = fitFormula({ ...DEFAULT_FORMULA, perHundredLines: 0 }, contrary);
  expect(formula.perHundredWords).toBeGreaterThanOrEqual(0);
  expect(formula.perHundredLines).toBe(0);
  expect(sum(contrary.map((one) => estimateMinutes(one, formula)))).toBeCloseTo(
    sum(contrary.map((one) => one.minutes)),
  );
});
