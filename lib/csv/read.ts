import { CsvError, parse } from "csv-parse/sync";
import { Refusal } from "@/lib/errors";
import { decodeText } from "@/lib/text/decode";
import { withoutFormulaGuard } from "./write";

export type SheetLayout<Column extends string> = {
  /** The headings that each column may have. Case, spaces and punctuation do not count, and a "(unit)" may follow. */
  columns: Record<Column, readonly string[]>;
  /** The header is the first row that has at least one column of every group. */
  required: readonly (readonly NoInfer<Column>[])[];
};

/** Cells are trimmed. One that is blank, absent or a placeholder such as "n/a" is "", and `placeholders` has the last kind. */
export type SheetRow<Column extends string> = {
  line: number;
  cells: Record<Column, string>;
  placeholders: [Column, string][];
};

export type RowProblem = { line: number; message: string };

export type Sheet<Column extends string> = {
  /** As the file spells them. */
  headings: Partial<Record<Column, string>>;
  rows: SheetRow<Column>[];
  /** Rows that could not be split into the header's columns. */
  problems: RowProblem[];
};

type RawRow = { line: number; cells: string[] };
type Header<Column> = { delimiter: string; line: number; cells: string[]; columns: (Column | undefined)[] };

const DELIMITERS = [",", ";", "\t", "|"];
const HEADER_WITHIN_LINES = 50;
const MAX_HEADER_LENGTH = 16_384;
const PLACEHOLDER = /^(?:[-–—?]+|#?n\/a|n\.a\.|na|nan|null|none|unknown|\\n)$/i;
/** It only says that the cell is empty. */
const DASH = /^[-–—]+$/;
const TOTALS = /^(?:(?:grand |sub)?totale?s?|summe?|gesamt):?$/i;

/** Whether the start of a file has this layout's header, for telling formats apart by content. */
export function hasSheetHeader<Column extends string>(head: Uint8Array, layout: SheetLayout<Column>): boolean {
  return findHeader(linesOf(head), layout) !== null;
}

/**
 * Reads a table as spreadsheets save it: any usual delimiter, title rows, empty rows and columns, a
 * repeated header, comments and a totals row. Numbers and dates stay text: see `numbers.ts` and `dates.ts`.
 */
export function readSheet<Column extends string>(bytes: Uint8Array, layout: SheetLayout<Column>): Sheet<Column> {
  const lines = linesOf(bytes);
  const garbled = lines.findIndex((line) => line.includes("\uFFFD"));
  if (garbled >= 0) {
    const fix = 'Save the sheet as "CSV UTF-8", and import it again.';
    throw new Refusal("invalid_input", `Line ${garbled + 1} is not UTF-8, so names and signs would be misread. ${fix}`);
  }
  const header = findHeader(lines, layout);
  if (!header) {
    const wanted = layout.required.map((group) => group.map((name) => layout.columns[name][0]).join(" or "));
    const where = `No header row in the first ${HEADER_WITHIN_LINES} lines`;
    throw new Refusal("invalid_input", `${where} has these columns: ${wanted.join("; ")}.`);
  }
  const sheet: Sheet<Column> = { headings: headingsOf(header), rows: [], problems: [] };
  const { rows, problem } = splitText(lines.slice(header.line).join("\n"), header.delimiter, header.line);
  const names = Object.keys(layout.columns) as Column[];
  for (const { line, cells } of rows.filter((row) => holdsData(row.cells, header.cells))) {
    if (cells.slice(header.cells.length).some(Boolean)) {
      const counts = `The row has ${cells.length} cells and the header ${header.cells.length}.`;
      sheet.problems.push({ line, message: `${counts} Put quotes around any cell that holds the delimiter.` });
      continue;
    }
    const named = names.map((name) => [name, cleaned(cells[header.columns.indexOf(name)])]);
    const placeholders = header.columns.flatMap((name, index): [Column, string][] =>
      name && PLACEHOLDER.test(cells[index] ?? "") && !DASH.test(cells[index] ?? "")
        ? [[name, cells[index] as string]]
        : [],
    );
    sheet.rows.push({ line, cells: Object.fromEntries(named), placeholders });
  }
  if (problem) sheet.problems.push(problem);
  return sheet;
}

function linesOf(bytes: Uint8Array): string[] {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: DOS tools end a file with Ctrl-Z.
  const text = decodeText(bytes).replace(/\x1a\s*$/, "");
  return text.split(/\r*\n|\r/);
}

function findHeader<Column extends string>(lines: string[], layout: SheetLayout<Column>): Header<Column> | null {
  const known = new Map<string, Column>();
  for (const name of Object.keys(layout.columns) as Column[]) {
    for (const heading of layout.columns[name]) known.set(headingKey(heading), name);
  }
  const columnOf = (cell: string): Column | undefined =>
    known.get(headingKey(cell)) ?? known.get(headingKey(cell.replace(/[([][^([]*$/, "")));
  // Every imported file is asked whether it is a sheet, and splitting its lines would cost more than parsing a crash.
  const mayBeHeader = (key: string): boolean =>
    layout.required.every((group) => [...known].some(([word, name]) => group.includes(name) && key.includes(word)));
  for (const [index, text] of lines.slice(0, HEADER_WITHIN_LINES).entries()) {
    if (text.length > MAX_HEADER_LENGTH || !mayBeHeader(headingKey(text))) continue;
    for (const delimiter of DELIMITERS) {
      const cells = splitText(text, delimiter).rows[0]?.cells ?? [];
      const columns = cells.map(columnOf);
      const isHeader = layout.required.every((group) => group.some((name) => columns.includes(name)));
      if (isHeader) return { delimiter, line: index + 1, cells, columns };
    }
  }
  return null;
}

function headingKey(heading: string): string {
  return heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

function headingsOf<Column extends string>(header: Header<Column>): Partial<Record<Column, string>> {
  const headings: Partial<Record<Column, string>> = {};
  for (const [index, name] of header.columns.entries()) {
    if (name === undefined) continue;
    if (headings[name] !== undefined) {
      const both = `"${headings[name]}" and "${header.cells[index]}"`;
      throw new Refusal("invalid_input", `Line ${header.line}: the columns ${both} mean the same. Rename one.`);
    }
    headings[name] = header.cells[index];
  }
  return headings;
}

function splitText(text: string, delimiter: string, linesBefore = 0): { rows: RawRow[]; problem?: RowProblem } {
  const rows: RawRow[] = [];
  let line = linesBefore + 1;
  const keep = (cells: string[], { lines }: { lines: number }): null => {
    rows.push({ line, cells: cells.map(unquoted) });
    line = linesBefore + lines + 1;
    return null;
  };
  try {
    const padding = { ltrim: delimiter !== "\t" };
    parse(text, { delimiter, relax_column_count: true, relax_quotes: true, on_record: keep, ...padding });
    return { rows };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    return { rows, problem: { line, message: "A quote opens here and never closes, so the rest was not read." } };
  }
}

/** Padding after a closing quote leaves the quotes in the cell, and ="007" is how exporters force text in Excel. */
function unquoted(cell: string): string {
  return cell.trim().replace(/^="([^"]*)"$|^"(.*)"$/s, (whole, forced, padded) => {
    return forced ?? (cell.trimEnd() === cell ? whole : padded);
  });
}

function holdsData(cells: string[], headerCells: string[]): boolean {
  const filled = cells.filter(Boolean);
  const [first] = filled;
  if (first === undefined || TOTALS.test(first)) return false;
  if (/^#(?!\d|n\/a)/i.test(first) && filled.length === 1) return false;
  return cells.join() !== headerCells.join();
}

function cleaned(cell = ""): string {
  return PLACEHOLDER.test(cell) ? "" : withoutFormulaGuard(cell);
}
