import { expect, test } from "vitest";
import { dateOrderOf, readDate } from "./dates";

test.each([
  ...["2026-05-08", "2026/5/8", "20260508", "8.5.2026", "08.05.26", "8 May 2026", "08-May-26", "8. Mai 2026"],
  ...["May 8th, 2026", "Friday, May 8, 2026", "46150", "2026-05-08 00:00:00", "2026-05-08T02:00:00+02:00"],
  ...["Fri, 08 May 2026 00:00:00 GMT", "May 8, 2026 12:00 AM", "Thu May 7 17:00:00 -0700 2026"],
])("%j is 8 May 2026", (typed) => {
  expect(readDate(typed).toISOString()).toBe("2026-05-08T00:00:00.000Z");
});

test.each(["2026-02-30", "13/13/2026", "yesterday", "8 Foo 2026", "2026-05-08 25:00", "5"])(
  "%j is refused",
  (typed) => {
    expect(() => readDate(typed)).toThrow("not a date");
  },
);

test("an unclear date follows the file's other dates, or is refused", () => {
  expect(() => readDate("05/08/2026")).toThrow("day first or month first");
  expect(readDate("05/08/2026", dateOrderOf(["05/08/2026", "5/13/2026 9:00"]))).toEqual(new Date("2026-05-08"));
  expect(readDate("05/08/2026", dateOrderOf(["13/05/2026"]))).toEqual(new Date("2026-08-05"));
  expect(dateOrderOf(["13/05/2026", "05/13/2026"])).toBeUndefined();
});
