import { expect, test } from "vitest";
import { nearestPrecedents, priceFrom } from "./price";

const POSTING = { lines: 200, patches: 2, version: 1, rfc: false, subsystems: ["net"] };
const history = (count: number, changes = {}, name = "s") =>
  Array.from({ length: count }, (_, n) => ({ ...POSTING, seriesId: `${name}${n}`, ...changes }));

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
  expect(nearestPrecedents(POSTING, history(30, { seriesId: "one" }))).toHaveLength(1);
  expect(nearestPrecedents({ ...POSTING, lines: 5000 }, history(30))).toEqual([]);
});

test("prefers the posting's own subsystem", () => {
  const own = history(25);
  expect(nearestPrecedents(POSTING, [...history(25, { subsystems: ["usb"] }, "usb"), ...own])).toEqual(own);
});
