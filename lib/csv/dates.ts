import { strict as german } from "chrono-node/de";
import { Chrono, configuration, strict as english } from "chrono-node/en";
import { strict as spanish } from "chrono-node/es";
import { strict as french } from "chrono-node/fr";
import { strict as italian } from "chrono-node/it";
import { Refusal } from "@/lib/errors";
import { DAY_MS, parseIsoDate } from "@/lib/text/dates";

export type DateOrder = "day-first" | "month-first";

const DAY_FIRST = [new Chrono(configuration.createConfiguration(true, true)), german, french, spanish, italian];
const YEAR_LAST = /(?<![\d/.-])(\d\d?)([-/.]) ?(\d\d?)\2 ?\d\d/;
const WITHOUT_DASHES = /^(\d{4})年?(\d\d|\d(?=月))月?(\d\d|\d(?=日))日?$/;
/** What a spreadsheet writes for a date in a cell formatted as a number: days since 30 December 1899. */
const SERIAL = /^[2-7]\d{4}(?:[.,]\d+)?$/;
const SERIAL_OF_1970 = 25_569;

/** Null unless the whole text is one day, with its year. */
function readWith(reader: Chrono, text: string): Date | null {
  const [found] = reader.parse(text, { timezone: 0 });
  if (found?.text !== text || found.end || !found.start.isCertain("year") || !found.start.isCertain("day")) return null;
  // Without a time, chrono gives noon.
  return new Date(+found.date() - (found.start.isCertain("hour") ? 0 : DAY_MS / 2));
}

/**
 * A date as people and spreadsheets write it. With no zone it is UTC.
 * `order` settles only what could be read both ways, such as 01/02/2026; without it that is refused.
 */
export function readDate(typed: string, order?: DateOrder): Date {
  const text = typed.trim().slice(0, 80).replace(/\s+/g, " ").replace(WITHOUT_DASHES, "$1-$2-$3");
  if (SERIAL.test(text)) return new Date(Math.round((Number(text.replace(",", ".")) - SERIAL_OF_1970) * 86_400) * 1000);
  const readers = order === "month-first" ? [english, ...DAY_FIRST] : DAY_FIRST;
  const date = readers.reduce((read, reader) => read ?? readWith(reader, text), parseIsoDate(text));
  if (!date || +date < 0 || date.getUTCFullYear() >= 2200)
    throw new Refusal("invalid_input", `"${text}" is not a date. Write it like 2026-05-08.`);
  const [, first, mark, second] = YEAR_LAST.exec(text) ?? [];
  // No locale writes the month first with dots.
  if (order || mark === "." || Number(first) === Number(second) || !(Number(first) <= 12 && Number(second) <= 12))
    return date;
  const fix = "Write it year first, like 2026-05-08, or with the month's name.";
  throw new Refusal("invalid_input", `"${text}" could be day first or month first, and no other date tells. ${fix}`);
}

/** The order that a file's dates use, when some show it (a day above 12) and none disagrees. */
export function dateOrderOf(cells: Iterable<string>): DateOrder | undefined {
  const orders = new Set<DateOrder>();
  for (const cell of cells) {
    const [, first, , second] = YEAR_LAST.exec(cell) ?? [];
    if (Number(first) > 12 && Number(second) <= 12) orders.add("day-first");
    if (Number(second) > 12 && Number(first) <= 12) orders.add("month-first");
  }
  return orders.size === 1 ? [...orders][0] : undefined;
}
