import { expect, test } from "vitest";
import { priceReview } from "./price";

const POSTING = { lines: 200, patches: 2, version: 1, rfc: false, subsystems: ["net"] };
const history = (count: number, changes = {}, name = "s") =>
  Array.from({ length: count }, (_, n) => ({ ...POSTING, seriesId: `${name}${n}`, effort: 10 * (n + 1), ...changes }));

test("gives the spread of similar series", () => {
  expect(priceReview(POSTING, history(19))).toMatchObject({
    typical: 100,
    likely: { low: 50, high: 150 },
    wide: { low: expect.closeTo(20), high: expect.closeTo(180) },
  });
});

test("too little history: few series, one series in many versions, or series of another size", () => {
  expect(priceReview(POSTING, history(7))).toEqual({ known: false, similarSeries: 7 });
  expect(priceReview(POSTING, history(30, { seriesId: "one" }))).toEqual({ known: false, similarSeries: 1 });
  expect(priceReview({ ...POSTING, lines: 5000 }, history(30))).toEqual({ known: false, similarSeries: 0 });
});

test("prefers the posting's own subsystem", () => {
  const mixed = [...history(25, { subsystems: ["usb"], effort: 5 }, "usb"), ...history(25, { effort: 60 })];
  expect(priceReview(POSTING, mixed)).toMatchObject({ wide: { low: 60, high: 60 } });
});
