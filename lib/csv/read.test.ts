import { expect, test } from "vitest";
import { hasSheetHeader, readSheet } from "./read";
import { writeCsv } from "./write";

const layout = { columns: { name: ["name"], cost: ["cost", "total cost"] }, required: [["name"], ["cost"]] } as const;
const cellsOf = (file: string | Buffer) => readSheet(Buffer.from(file), layout).rows.map((row) => row.cells);
const expected = [
  { name: "Zoë, senior", cost: "5 €" },
  { name: "b", cost: "" },
];

test.each<[string, string | Buffer]>([
  ["commas", 'name,cost\n"Zoë, senior",5 €\nb,\n'],
  ["semicolons and CRLF", "Name;Total_Cost (EUR)\r\nZoë, senior;5 €\r\nb;n/a"],
  ["old Mac line ends", "name|cost\rZoë, senior|5 €\rb\r"],
  ["a title, gaps and totals", 'sep=;\n"Costs; 2026\n;;\n;name;cost\n;Zoë, senior;5 €\n;;\n;b;-\n;Total;5\n'],
  ["padding", 'name , cost\n "Zoë, senior" , 5 € \n b , \n'],
  ["a repeated header", 'name,cost\n"Zoë, senior",5 €\nname,cost\n# checked\nb,\n'],
  ["UTF-16 with tabs", Buffer.from("\uFEFFname\tcost\nZoë, senior\t5 €\nb\t\n", "utf16le")],
])("reads %s", (_, file) => {
  expect(cellsOf(file)).toEqual(expected);
});

test("a sheet in Windows-1252 is known as a sheet, and refused with the cure", () => {
  const file = Buffer.from("name;cost\nb;\nZo\xeb, senior;5 \x80\n", "latin1");
  expect(hasSheetHeader(file, layout)).toBe(true);
  expect(() => cellsOf(file)).toThrow(/Line 3 is not UTF-8.*CSV UTF-8/);
});

test("a broken row is named by its line, and the others are kept", () => {
  const sheet = readSheet(Buffer.from('Title\nname,cost\n"two\nlines",1\na,1,5\nb,2\n"c,3\nd,4'), layout);
  expect(sheet.rows.map((row) => row.line)).toEqual([3, 6]);
  expect(sheet.problems).toEqual([
    { line: 5, message: expect.stringContaining("3 cells") },
    { line: 7, message: expect.stringContaining("never closes") },
  ]);
});

test("a missing or doubled column is refused", () => {
  expect(hasSheetHeader(Buffer.from("name,age\n"), layout)).toBe(false);
  expect(() => cellsOf("name,age\n")).toThrow("name; cost");
  expect(() => cellsOf("name,cost,total cost\n")).toThrow("mean the same");
});

test("exported text never starts a formula, and reads back as it was", () => {
  const names = ["=1+1", "+x", "-x", "@SUM(A1)", "＝1", "a;=1", 'say "no"'];
  const csv = writeCsv(
    ["name", "cost"],
    names.map((name) => [name, -1.5]),
  );
  expect(csv).toContain("\r\n'=1+1,-1.5\r\n'+x,-1.5\r\n'-x,-1.5\r\n'@SUM(A1),-1.5\r\n'＝1,-1.5\r\n\"a;=1\",-1.5");
  expect(cellsOf(csv).map((cells) => cells.name)).toEqual(names);
  expect(writeCsv(["a", "b"], [[" =1", null]])).toContain("' =1,\r\n");
});
