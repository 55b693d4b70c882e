import { expect, test } from "vitest";
import { formatTime, parseIsoDate } from "./dates";

test.each([
  ["2026-03-14", "2026-03-14T00:00:00.000Z"],
  ["2026/3/4 9:05", "2026-03-04T09:05:00.000Z"],
  ["2026-03-14T09:26:53.5+05:30", "2026-03-14T03:56:53.500Z"],
  ["2026-03-14 23:30:00 -0100", "2026-03-15T00:30:00.000Z"],
])("reads %s", (text, iso) => expect(parseIsoDate(text)?.toISOString()).toBe(iso));

test.each(["2026-02-30", "2026-13-01", "03/04/2026", "2026-03-14T24:00", "2026-03-14T10:61", "yesterday"])(
  "refuses %s",
  (text) => expect(parseIsoDate(text)).toBeNull(),
);

test("a date without a time of day is shown without one", () => {
  expect(formatTime("2026-03-14T00:00:00Z")).toBe("2026-03-14");
  expect(formatTime("2026-03-14T09:26:00Z")).toBe("2026-03-14 09:26 UTC");
});
