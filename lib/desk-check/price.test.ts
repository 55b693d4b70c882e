import { expect, test } from "vitest";
import { nearestPrecedents, priceFrom } from "./price";

const history = (count: number, changes = {}) =>
  Array.from({ length: count }, (_, n) => ({ lines: 200, seriesId: n, ...changes }));

test("gives the spread of the precedents, or nothing when they are few", () => {
  const efforts = Array.from({ length: 19 }, (_, n) => 10 * (n + 1));
  expect(priceFrom(efforts)).toEqual({
    typical: 100,
    likely: { low: 50, high: 150 },
    wide: { low: expect.closeTo(20), high: expect.closeTo(180) },
  });
  expect(priceFrom(efforts.slice(0, 7))).toBeNull();
});

test("many versions of one series count once, and series of quite another size not at all", () => {
  expect(nearestPrecedents(200, history(30, { seriesId: "one" }))).toHaveLength(1);
  expect(nearestPrecedents(5000, history(30))).toEqual([]);
});

test("prefers the nearest in size", () => {
  const near = history(25);
  expect(
    nearestPrecedents(200, [...near.map(({ seriesId }) => ({ seriesId: `far ${seriesId}`, lines: 400 })), ...near]),
  ).toEqual(near);
});
