import { expect, test } from "vitest";
import { auditable, describeValues } from "./audit-values";

test.each([
  [
    { newPassword: "p", apiKey: "k", inputTokens: 5 },
    { newPassword: "(hidden)", apiKey: "(hidden)", inputTokens: 5 },
  ],
  ["https://me:p@ss@example.org/a?page=2&api_key=k", "https://(hidden)@example.org/a?page=2&api_key=(hidden)"],
  ["https://example.org/all/id@example.org", "https://example.org/all/id@example.org"],
  [
    { patch: "a\nb\nc\nd", log: "x".repeat(301) },
    { patch: "(7 characters)", log: "(301 characters)" },
  ],
  [
    { at: new Date(0), micros: 5n },
    { at: "1970-01-01T00:00:00.000Z", micros: "5" },
  ],
])("%o is kept as %o", (given, kept) => {
  expect(auditable(given)).toEqual(kept);
});

test("a change reads as from and to", () => {
  const values = { role: "admin", ids: [1, 2], before: { email: "a@example.org", role: "viewer" }, result: { id: 3 } };
  expect(describeValues(values)).toEqual(["email: a@example.org", "role: viewer → admin", "ids: 1, 2", "id: 3"]);
});
