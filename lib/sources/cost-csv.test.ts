import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { isCostCsv, readCostCsv } from "./cost-csv";

const read = (text: string, currency = "USD") => readCostCsv(Buffer.from(text), currency);
const clean = readFileSync(new URL("fixtures/past-costs.csv", import.meta.url), "utf8");

test("each row becomes an entry on its side", () => {
  const { rows, problems } = read(clean);
  expect(problems).toEqual([]);
  expect(rows.flatMap((row) => row.entries)).toMatchObject([
    { side: "generation", minutes: 12.5, tokens: { input: 120_000, output: 8000 }, money: 1_750_000n },
    { side: "review", activity: "review", minutes: 90, money: null, person: "Zoë Reviewer" },
    { side: "review", activity: "ai_review", minutes: null, money: 1_234_500_000n },
    { side: "review", activity: "follow_up", minutes: 1500 },
  ]);
});

test("the same sheet saved by a German Excel gives the same rows, with the same keys", () => {
  const german = [
    "Review costs 2026;;;",
    "",
    "SERIES;Version;Side;Datum;Person;Minuten;Model;Input tokens;Output tokens;Kosten ($);Note",
    "net: frob: check the length;v1;Generation;04.05.2026;;12,5;acme-large;120.000;8.000;1,75 $;First try, by a model",
    "net: frob: check the length;v1;Review;18.05.2026;Zoë Reviewer;1h30;;;;;Read the spec again",
    "net: frob: check the length;v2;AI review;21. Mai 2026;Sashiko;-;;;;1.234,50;",
    "usb: gizmo: drop the lock;v1;Follow-up;02/06/2026;Zoë Reviewer;1.500;;;;;",
    "Summe;;;;;1.602,5;;;;1.236,25;",
  ].join("\r\n");
  const withoutLines = ({ rows }) => rows.map((row) => ({ ...row, line: 0 }));
  expect(isCostCsv(Buffer.from(`\uFEFF${german}`))).toBe(true);
  expect(withoutLines(read(`\uFEFF${german}`))).toEqual(withoutLines(read(clean)));
});

test("two equal rows are two costs", () => {
  const { rows } = read("series,side,hours\na,review,1\na,review,1\n");
  expect(new Set(rows.map((row) => row.key)).size).toBe(2);
});

test("one row may hold both sides, and hours with minutes are added or compared", () => {
  const minutes = (text) => read(text).rows.flatMap((row) => row.entries.map((entry) => entry.minutes));
  expect(minutes("title,generation minutes,review hours\na,10,1.5\n")).toEqual([10, 90]);
  expect(minutes("title,side,hours,minutes\na,review,1,30\nb,review,1.5,90\nc,review,2,90\n")).toEqual([90, 90]);
});

test("a bare token total is kept but never priced", () => {
  const [row] = read("series,side,model,tokens\na,generation,m1,5000\n").rows;
  expect(row).toMatchObject({
    note: expect.stringContaining("m1"),
    entries: [{ model: null, tokens: { input: 5000 } }],
  });
});

test.each([
  ["series,side,date,minutes\na,review,05/08/2026,5", "day first or month first"],
  ['series,side,cost\na,review,"1,234"', "thousands or a fraction"],
  ["series,side,time\na,review,2", "no unit"],
  ["series,side,cost\na,review,5 €", "not in USD"],
  ["series,side,minutes\na,review,-5", "between 0"],
  ["series,minutes\na,5", "whose cost"],
  ["series,side,minutes\na,lunch,5", "none of generation"],
  ["series,side,minutes\n,review,5", "names no series"],
  ["series,side,minutes\na,review,", "no time, tokens or money"],
])("%j is reported by line, not guessed", (text, cause) => {
  expect(read(text)).toEqual({ rows: [], problems: [{ line: 2, message: expect.stringContaining(cause) }] });
});

test("a column in another currency stops the file", () => {
  expect(() => read("series,side,Cost (EUR)\na,review,5")).toThrow("kept in USD");
});
