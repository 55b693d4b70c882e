import { expect, test } from "vitest";
import { decimalMarkOf, readCount, readDecimal } from "./numbers";

test.each(["1234.5", "1234,50", "1,234.5", "1.234,5", "1 234,5", "1\u202f234.5", "1'234.50", "+1.2345E3"])(
  "%j is 1234.5",
  (typed) => {
    expect(readDecimal(typed)).toBe("1234.5");
  },
);

test.each(["", ".", "1,2,3", "1.2.3", "12 34", "0x10", "Infinity"])("%j is not a number", (typed) => {
  expect(() => readDecimal(typed)).toThrow("not a number");
});

test("an unclear number follows the file's other numbers, or is refused", () => {
  expect(() => readDecimal("1,234")).toThrow("Write 1234 or 1.2340");
  expect(readDecimal("1,234", decimalMarkOf(["7", "0,5 €"]))).toBe("1.234");
  expect(readDecimal("1,234", decimalMarkOf(["$2.50"]))).toBe("1234");
  expect(decimalMarkOf(["0,5", "0.5"])).toBeUndefined();
});

test("a count has no fraction, so either mark groups thousands", () => {
  expect(["1200", "1,200", "1.200", "1200.0", "1.2k"].map((typed) => readCount(typed))).toEqual(Array(5).fill(1200));
  expect(() => readCount("1.5")).toThrow("whole number");
});
