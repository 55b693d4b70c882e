import fc from "fast-check";
import { expect, test } from "vitest";
import { formatMoney, moneyToDecimal, parseMoney, priceMinutes, priceTokens, sumMoney } from "./money";

test.each([
  ["34", 34_000_000n],
  ["$34.50", 34_500_000n],
  ["1.234,50 €", 1_234_500_000n],
  ["usd 1,234.5", 1_234_500_000n],
  ["12USD", 12_000_000n],
  ["0.000001", 1n],
  ["0.30000000000000004", 300_000n],
  ["", null],
])("%j is %s millionths", (typed, micros) => {
  expect(parseMoney(typed)).toBe(micros);
});

test("another currency, a negative amount and an unclear one are refused", () => {
  expect(() => parseMoney("inf")).toThrow('"INF" is not a number');
  expect(() => parseMoney("€5", { currency: "USD" })).toThrow(/not in USD/);
  expect(() => parseMoney("-5")).toThrow(/negative/);
  expect(() => parseMoney("1,234")).toThrow(/thousands or a fraction/);
  expect(() => parseMoney("free")).toThrow(/not a number/);
});

test("any amount survives being written and read", () => {
  const amounts = fc.bigInt({ min: 0n, max: 10n ** 15n });
  fc.assert(fc.property(amounts, (micros) => parseMoney(moneyToDecimal(micros)) === micros));
  expect(parseMoney(moneyToDecimal(1_125_000n))).toBe(1_125_000n);
});

test("cached tokens are part of the input and have their own price", () => {
  const price = { input: 2_000_000n, output: 12_000_000n, cached: 200_000n };
  expect(priceTokens({ input: 1_000_000, output: 1000, cached: 500_000 }, price)).toBe(1_112_000n);
  expect(priceTokens({ input: 10, output: null, cached: 10 }, { ...price, cached: null })).toBe(20n);
  expect(priceTokens({ input: null, output: null, cached: null }, price)).toBeNull();
});

test("minutes are priced by the hour, and unknown amounts never sum to zero", () => {
  expect(priceMinutes(90, 100_000_000n)).toBe(150_000_000n);
  expect([sumMoney([null]), sumMoney([null, 2n, 3n])]).toEqual([null, 5n]);
  expect([34_000_000n, 420n, null].map((micros) => formatMoney(micros))).toEqual(["$34.00", "$0.00042", "unknown"]);
});
