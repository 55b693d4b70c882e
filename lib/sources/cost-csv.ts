import { createHash } from "node:crypto";
import { checkedMinutes, parseMinutes } from "@/lib/cost/duration";
import { ACTIVITIES, type Activity, BASES, type Basis, type LedgerEntry, type Side, sideOf } from "@/lib/cost/ledger";
import { currenciesMarkedBy, parseMoney } from "@/lib/cost/money";
import { type DateOrder, dateOrderOf, readDate } from "@/lib/csv/dates";
import { type DecimalMark, decimalMarkOf, readCount, readNumber } from "@/lib/csv/numbers";
import { hasSheetHeader, type RowProblem, readSheet, type Sheet } from "@/lib/csv/read";
import { isRefusal, Refusal } from "@/lib/errors";

const COLUMNS = {
  messageId: ["message id", "msgid", "root message id", "link", "url", "lore"],
  series: ["series", "title", "subject", "series title", "patch", "patch series", "patchset"],
  version: ["version", "v", "revision"],
  side: ["side", "kind", "type"],
  activity: ["activity", "task"],
  basis: ["basis"],
  date: ["date", "day", "when", "datum", "incurred at"],
  person: ["person", "who", "reviewer", "name", "email"],
  minutes: ["minutes", "min", "mins", "minuten"],
  hours: ["hours", "hrs", "h", "stunden"],
  time: ["time", "duration", "time spent", "effort"],
  reviewTime: ["review minutes", "review hours", "review time"],
  generationTime: ["generation minutes", "generation hours", "generation time"],
  model: ["model"],
  inputTokens: ["input tokens", "tokens in", "prompt tokens"],
  outputTokens: ["output tokens", "tokens out", "completion tokens"],
  cachedTokens: ["cached tokens", "tokens cached"],
  tokens: ["tokens", "total tokens"],
  money: ["money", "cost", "costs", "amount", "spend", "kosten", "usd", "eur", "cost usd", "cost eur"],
  currency: ["currency"],
  note: ["note", "notes", "comment", "comments", "description"],
  entryId: ["entry id"],
  // Not a bare "id", which sheets use for all sorts of things.
  costId: ["cost id"],
} as const;
type Column = keyof typeof COLUMNS;
type Cells = Record<Column, string>;

const TIME_COLUMNS = ["minutes", "hours", "time", "reviewTime", "generationTime"] as const;
const FIGURE_COLUMNS: Column[] = [...TIME_COLUMNS, "money", "inputTokens", "outputTokens", "tokens"];
const LAYOUT = {
  columns: COLUMNS,
  required: [["series", "messageId"], FIGURE_COLUMNS],
} as const;

const ACTIVITY_WORDS: [Activity, RegExp][] = [
  ["ai_review", /^(ai|llm|bot) ?review/],
  ["follow_up", /^follow ?up/],
  ["checking", /^(check|verif)/],
  ["drafting", /^draft/],
  ["review", /^review/],
  ["writing", /^(gen|writ|author)/],
];

export type CostRow = {
  line: number;
  /** The same for the same row however the file was saved, so that importing it again adds nothing. */
  key: string;
  /** Set in Oopsdesk's own export. */
  entryId: string | null;
  /** That of its money: the installation's, or in an export the one that it was stored in. */
  currency: string;
  /** The sheet's own name for the row, which outlasts edits. */
  costId: string | null;
  /** A Message-ID or a link that holds one, and a title; one may be "". */
  series: { messageId: string; title: string; version: number | null };
  date: Date | null;
  note: string;
  /** The figures that the row gives as unknown, in words. */
  unknowns: string[];
  entries: LedgerEntry[];
};

type ReadRow = Omit<CostRow, "line" | "key" | "unknowns">;

type Reading = { headings: Sheet<Column>["headings"]; currency: string; mark?: DecimalMark; order?: DateOrder };

export function isCostCsv(head: Uint8Array): boolean {
  return hasSheetHeader(head, LAYOUT);
}

/** A row that cannot be read becomes a problem; the others are kept. */
export function readCostCsv(bytes: Uint8Array, currency: string): { rows: CostRow[]; problems: RowProblem[] } {
  const { headings, rows, problems } = readSheet(bytes, LAYOUT);
  requireCurrency(/\p{Sc}|\b[A-Z]{3}(?=[)\]])|USD$|EUR$/u.exec(headings.money?.toUpperCase() ?? "")?.[0], currency);
  const numbers = rows.flatMap(({ cells }) => [cells.money, ...TIME_COLUMNS.map((column) => cells[column])]);
  const order = dateOrderOf(rows.map(({ cells }) => cells.date));
  const reading = { headings, currency, mark: decimalMarkOf(numbers), order };
  const repeats = new Map<string, number>();
  const lineOfId = new Map<string, number>();
  const read: CostRow[] = [];
  for (const { line, cells, placeholders } of rows) {
    try {
      const row = readRow(cells, reading);
      if (row.costId) {
        const earlier = lineOfId.get(row.costId);
        if (earlier) throw invalid(`Line ${earlier} has this cost id too. Give each row its own.`);
        lineOfId.set(row.costId, line);
      }
      const content = contentHash(row);
      repeats.set(content, (repeats.get(content) ?? 0) + 1);
      const unknowns = placeholders.flatMap(([column, text]) =>
        FIGURE_COLUMNS.includes(column) ? `${headings[column]} is "${text}", so it went in as unknown.` : [],
      );
      read.push({ line, key: `${content}-${repeats.get(content)}`, unknowns, ...row });
    } catch (error) {
      if (!isRefusal(error)) throw error;
      problems.push({ line, message: error.message });
    }
  }
  return { rows: read, problems: problems.sort((a, b) => a.line - b.line) };
}

function readRow(cells: Cells, reading: Reading): ReadRow {
  if (!cells.series && !cells.messageId) throw invalid("The row names no series. Give its title or Message-ID.");
  const currency = cells.entryId && /^[A-Z]{3}$/.test(cells.currency) ? cells.currency : reading.currency;
  requireCurrency(cells.currency.toUpperCase(), currency);
  const cell = <Value>(column: Column, read: (text: string) => Value): Value | null => {
    try {
      return cells[column] === "" ? null : read(cells[column]);
    } catch (error) {
      throw isRefusal(error) ? invalid(`${reading.headings[column]}: ${error.message}`) : error;
    }
  };
  const time = (column: Column): number | null => cell(column, (text) => readTime(text, column, reading));
  const tokens = {
    input: cell("inputTokens", readCount),
    output: cell("outputTokens", readCount),
    cached: cell("cachedTokens", readCount),
  };
  const unsplit = tokens.input === null && tokens.output === null ? cell("tokens", readCount) : null;
  const money = cell("money", (text) => parseMoney(text, { currency, decimalMark: reading.mark }));
  // Input and output differ in price, so a bare total must not be priced as either: it keeps no model.
  const unpriceable = unsplit !== null && money === null && cells.model !== "";
  const common = { basis: cell("basis", readBasis) ?? "reported", person: cells.person || null };
  const amounts = {
    minutes: hoursAndMinutes(time("hours"), time("minutes")) ?? time("time"),
    model: unpriceable ? null : cells.model || null,
    tokens: { ...tokens, input: tokens.input ?? unsplit },
    money,
  };
  const entries: LedgerEntry[] = [];
  if ([amounts.minutes, money, ...Object.values(amounts.tokens)].some((amount) => amount !== null)) {
    entries.push({ ...common, ...amounts, ...kindOf(cell("side", readActivity), cell("activity", readActivity)) });
  }
  for (const [activity, minutes] of [
    ["writing", time("generationTime")],
    ["review", time("reviewTime")],
  ] as const) {
    const timeOnly = { minutes, model: null, tokens: { input: null, output: null, cached: null }, money: null };
    if (minutes !== null) entries.push({ ...common, ...timeOnly, ...kindOf(activity, null) });
  }
  if (entries.length === 0) throw invalid("The row holds no time, tokens or money.");
  const version = cell("version", (text) => readCount(text.replace(/^v/i, ""), 999));
  return {
    entryId: cells.entryId || null,
    currency,
    // A spreadsheet drops a number's leading zeros.
    costId:
      cells.costId
        .normalize()
        .toLowerCase()
        .replace(/^0+(?=\d+$)/, "") || null,
    series: { messageId: cells.messageId, title: cells.series.replace(/\s+/g, " "), version },
    date: cell("date", (text) => readDate(text, reading.order)),
    note: [cells.note, unpriceable && `Tokens of ${cells.model}, not split into input and output.`]
      .filter(Boolean)
      .join(" "),
    entries,
  };
}

/** A bare number takes its unit from the heading, such as "Hours" or "Time (min)". */
function readTime(text: string, column: Column, { headings, mark }: Reading): number | null {
  if (/[a-df-z:]/i.test(text)) return parseMinutes(text);
  const heading = headings[column] ?? "";
  const isHours = column === "hours" || /hours|\bh(rs)?\b/i.test(heading);
  if (!isHours && !/min/i.test(heading)) {
    throw invalid(`"${text}" has no unit. Write ${text}m or ${text}h, or name the column Minutes or Hours.`);
  }
  return checkedMinutes(readNumber(text, mark) * (isHours ? 60 : 1));
}

/** A sheet may give one time in both units, or split it into whole hours and the minutes over. */
function hoursAndMinutes(fromHours: number | null, minutes: number | null): number | null {
  if (fromHours === null || minutes === null) return fromHours ?? minutes;
  if (Math.abs(fromHours - minutes) <= 3 && fromHours > 0) return minutes;
  if (fromHours % 60 === 0 && minutes < 60) return checkedMinutes(fromHours + minutes);
  throw invalid("The hours and the minutes disagree. Keep one of them.");
}

function readActivity(text: string): Activity {
  const words = text.toLowerCase().replace(/[\s_-]+/g, " ");
  const [activity] = ACTIVITY_WORDS.find(([, pattern]) => pattern.test(words)) ?? [];
  if (activity) return activity;
  throw invalid(`"${text.slice(0, 40)}" is none of generation, review, checking, follow-up and AI review.`);
}

function readBasis(text: string): Basis {
  const basis = BASES.find((name) => name === text.toLowerCase());
  if (!basis) throw invalid(`"${text.slice(0, 40)}" is none of ${BASES.join(", ")}.`);
  return basis;
}

function kindOf(bySide: Activity | null, byActivity: Activity | null): { side: Side; activity: Activity } {
  const activity = byActivity ?? bySide;
  if (!activity) throw invalid('Say whose cost this is: add a "Side" column that holds generation or review.');
  if (bySide && sideOf(bySide) !== sideOf(activity)) {
    throw invalid(`${ACTIVITIES[activity]} is not on the ${sideOf(bySide)} side.`);
  }
  return { side: sideOf(activity), activity };
}

function requireCurrency(mark: string | undefined, currency: string): void {
  if (mark && !currenciesMarkedBy(mark).includes(currency)) {
    throw invalid(`The money is in ${mark.slice(0, 20)}, but costs are kept in ${currency}. Convert it first.`);
  }
}

/** The note is left out, so that rewording it does not count the cost twice. */
function contentHash({ series, date, entries }: ReadRow): string {
  const content = JSON.stringify([series, date, entries], (_, value) =>
    typeof value === "bigint" ? `${value}` : value,
  );
  return createHash("sha256").update(content.normalize().toLowerCase()).digest("hex").slice(0, 32);
}

function invalid(message: string): Refusal {
  return new Refusal("invalid_input", message);
}
