import { Refusal } from "@/lib/errors";

export type DateOrder = "day-first" | "month-first";

type Day = [year: number, month: number, day: number];

/** English first, then German, French, Italian and Spanish. A name is known by these first letters. */
const MONTHS = [
  /^(jan|jän|gen|ene)/,
  /^(feb|f[ée]v)/,
  /^(mar|mär|mrz)/,
  /^(apr|avr|abr)/,
  /^(may|mai|mag)/,
  /^(jun|juin|giu)/,
  /^(jul|juil|lug)/,
  /^(aug|ao[uû]|ago)/,
  /^(sep|set)/,
  /^(oct|okt|ott)/,
  /^nov/,
  /^(d[ée]c|dez|dic)/,
];
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const TIME =
  /(?:t|,? (?:at )?)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([ap]m)? ?(?:z|utc|gmt)? ?(?:([-+])(\d\d):?(\d\d)?)?(?= \d{4}$|$)/;
const YEAR_FIRST = /^(\d{4})(?:[-/.年] ?(\d{1,2})[-/.月] ?(\d{1,2})[.日]?|(\d\d)(\d\d))$/;
const YEAR_LAST = /^(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d\d)$/;
const DAY_THEN_NAME = /^(\d{1,2})(?:st|nd|rd|th)?[-/. ]*(?:de |of )?(\p{L}{3,})[-/., ]*(?:de )?(\d{4}|\d\d)$/u;
const NAME_THEN_DAY = /^(\p{L}{3,})[-/. ]*(\d{1,2})(?:st|nd|rd|th)?[-/, ]+(\d{4}|\d\d)$/u;
/** What a spreadsheet writes for a date in a cell formatted as a number: days since 30 December 1899. */
const SERIAL = /^[2-7]\d{4}(?:[.,]\d+)?$/;
const SERIAL_OF_1970 = 25_569;

/**
 * A date as people and spreadsheets write it. With no zone it is UTC.
 * `order` settles only what could be read both ways, such as 01/02/2026; without it that is refused.
 */
export function readDate(typed: string, order?: DateOrder): Date {
  const shown = typed.trim().slice(0, 60);
  const text = normalised(typed);
  if (SERIAL.test(text)) return new Date(Math.round((Number(text.replace(",", ".")) - SERIAL_OF_1970) * 86_400) * 1000);
  const day = dayOf(text.replace(TIME, ""), order, shown);
  const midnight = day && existingDay(day);
  const sinceMidnight = timeOf(TIME.exec(text));
  if (midnight === null || sinceMidnight === null) {
    throw new Refusal("invalid_input", `"${shown}" is not a date. Write it like 2026-05-08.`);
  }
  return new Date(midnight + sinceMidnight);
}

/** The order that a file's dates use, when some show it (a day above 12) and none disagrees. */
export function dateOrderOf(cells: Iterable<string>): DateOrder | undefined {
  const orders = new Set<DateOrder>();
  for (const cell of cells) {
    const [, first, , second] = YEAR_LAST.exec(normalised(cell).replace(TIME, "")) ?? [];
    if (Number(first) > 12 && Number(second) <= 12) orders.add("day-first");
    if (Number(second) > 12 && Number(first) <= 12) orders.add("month-first");
  }
  return orders.size === 1 ? [...orders][0] : undefined;
}

function normalised(typed: string): string {
  return typed.trim().slice(0, 80).toLowerCase().replace(/\s+/g, " ").replace(WEEKDAY, "");
}

function dayOf(text: string, order: DateOrder | undefined, shown: string): Day | null {
  const iso = YEAR_FIRST.exec(text);
  if (iso) return [Number(iso[1]), Number(iso[2] ?? iso[4]), Number(iso[3] ?? iso[5])];
  const named = DAY_THEN_NAME.exec(text);
  if (named) return [yearOf(named[3]), monthOf(named[2]), Number(named[1])];
  const american = NAME_THEN_DAY.exec(text);
  if (american) return [yearOf(american[3]), monthOf(american[1]), Number(american[2])];
  const numeric = YEAR_LAST.exec(text);
  if (!numeric) return null;
  const [first, second, year] = [Number(numeric[1]), Number(numeric[3]), yearOf(numeric[4])];
  if (first > 12 || first === second) return [year, second, first];
  if (second > 12 || order === "month-first") return [year, first, second];
  // No locale writes the month first with dots.
  if (order === "day-first" || numeric[2] === ".") return [year, second, first];
  const fix = "Write it year first, like 2026-05-08, or with the month's name.";
  throw new Refusal("invalid_input", `"${shown}" could be day first or month first, and no other date tells. ${fix}`);
}

function yearOf(digits = ""): number {
  const year = Number(digits);
  return digits.length === 4 ? year : year + (year < 70 ? 2000 : 1900);
}

function monthOf(name = ""): number {
  return MONTHS.findIndex((pattern) => pattern.test(name)) + 1;
}

function existingDay([year, month, day]: Day): number | null {
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists && year >= 1970 && year < 2200 ? date.getTime() : null;
}

function timeOf(match: RegExpExecArray | null): number | null {
  if (!match) return 0;
  const [, hour, minute, second = "0", fraction = "0", half, sign, zoneHours = "0", zoneMinutes = "0"] = match;
  if (Number(hour) > (half ? 12 : 23) || Number(minute) > 59 || Number(second) > 59) return null;
  const hours = half ? (Number(hour) % 12) + (half === "pm" ? 12 : 0) : Number(hour);
  const offset = (sign === "-" ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  return Math.round(((hours * 60 + Number(minute) - offset) * 60 + Number(`${second}.${fraction}`)) * 1000);
}
