import fc from "fast-check";
import { expect, test } from "vitest";
import { formatDays, formatMinutes, MAX_MINUTES, parseMinutes } from "./duration";

test.each([
  ["90", 90],
  ["1.5h", 90],
  ["1,5 h", 90],
  ["1h30", 90],
  [" 1 H 30 min ", 90],
  ["1 hour, 30 minutes", 90],
  ["1:30", 90],
  ["01:30:30", 90.5],
  [".5h", 30],
  ["45m", 45],
  ["30s", 0.5],
  ["0", 0],
  ["", null],
])("%j is %s minutes", (typed, minutes) => {
  expect(parseMinutes(typed)).toBe(minutes);
});

test.each(["soon", "-5", "1:75", "1.5h30", "2d", "1e3", "h", "1,500", "2001h"])("%j is refused", (typed) => {
  expect(() => parseMinutes(typed)).toThrow(/1\.5h|2000 hours/);
});

test("formatted whole minutes read back", () => {
  fc.assert(fc.property(fc.nat(MAX_MINUTES), (minutes) => parseMinutes(formatMinutes(minutes)) === minutes));
});

test("little is not nothing, and unknown is not zero", () => {
  expect([0.5, 59.7, null].map(formatMinutes)).toEqual(["30 s", "1 h", "unknown"]);
  expect([0.01, 1, 31.4, null].map(formatDays)).toEqual(["< 0.1 days", "1 day", "31 days", "unknown"]);
});
