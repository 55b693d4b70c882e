import { stringify } from "csv-stringify/sync";

/** Null is unknown, and is written as an empty cell. */
export type CsvCell = string | number | bigint | boolean | Date | null | undefined;

// Spreadsheets skip leading blanks, and East Asian ones take the full-width signs too.
const FORMULA_START = /^(?:[\t\r\n]|[\s\p{Cc}\p{Cf}]*[=+\-@＝＋－＠])/u;

/** CSV that a spreadsheet opens as it is: a byte order mark, CRLF, UTC times, and no text that runs as a formula. */
export function writeCsv(header: readonly string[], rows: readonly (readonly CsvCell[])[]): string {
  return stringify(
    [header, ...rows].map((row) => row.map(cellText)),
    // Where the list separator is a semicolon, an unquoted one would start a new cell, and so could start a formula.
    { bom: true, record_delimiter: "windows", quoted_match: /[;\t\r\n]/ },
  );
}

function cellText(cell: CsvCell): string {
  if (cell === null || cell === undefined) return "";
  if (cell instanceof Date) return cell.toISOString();
  if (typeof cell === "number") return Number.isFinite(cell) ? String(Math.round(cell * 1e6) / 1e6) : "";
  if (typeof cell !== "string") return String(cell);
  return FORMULA_START.test(cell) ? `'${cell}` : cell;
}

/** Takes off the apostrophe that `writeCsv` adds, so that an export reads back as it was. */
export function withoutFormulaGuard(text: string): string {
  return text.startsWith("'") && FORMULA_START.test(text.slice(1)) ? text.slice(1) : text;
}
