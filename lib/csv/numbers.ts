import { Refusal } from "@/lib/errors";

export type DecimalMark = "." | ",";

const GROUPED_BY_SPACE = /(?<=\d)[\s'’_](?=\d{3}(?!\d))/g;
const EITHER_WAY = /^[1-9]\d{0,2}[.,]\d{3}$/;
const READINGS: Record<DecimalMark, RegExp> = {
  ".": /^(\d*|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.(\d*))?$/,
  ",": /^(\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d*))?$/,
};

/**
 * A number as people write it, turned into plain decimal text such as "-1234.5", so that no digit is lost.
 * `decimalMark` settles only what could be read both ways, such as 1,234; without it that is refused.
 */
export function readDecimal(typed: string, decimalMark?: DecimalMark): string {
  const shown = typed.trim().slice(0, 40);
  const parts = /^([-+−]?)\s*([\d.,]{1,40})(?:e([-+]?\d{1,2}))?$/i.exec(typed.trim().replace(GROUPED_BY_SPACE, ""));
  const [, sign = "", digits = "", exponent] = parts ?? [];
  const ambiguous = exponent === undefined && EITHER_WAY.test(digits);
  if (ambiguous && !decimalMark) {
    const [grouped, fraction] = [digits.replace(/[.,]/, ""), `${digits.replace(",", ".")}0`];
    throw new Refusal("invalid_input", `"${shown}" could be thousands or a fraction. Write ${grouped} or ${fraction}.`);
  }
  const mark = ambiguous ? decimalMark : (markShownBy(digits) ?? (digits.includes(",") ? "," : "."));
  const match = /\d/.test(digits) && mark ? READINGS[mark].exec(digits) : null;
  if (!match) throw new Refusal("invalid_input", `"${shown}" is not a number.`);
  const plain = shifted((match[1] ?? "").replace(/\D/g, ""), match[2] ?? "", Number(exponent ?? 0));
  return sign === "" || sign === "+" || plain === "0" ? plain : `-${plain}`;
}

export function readNumber(typed: string, decimalMark?: DecimalMark): number {
  return Number(readDecimal(typed, decimalMark));
}

/** A whole number from 0 up, such as 1200, 1,200, 1.200 or 1.2k. A count has no fraction, so none is ambiguous. */
export function readCount(typed: string, limit = 2_000_000_000): number {
  const text = typed.trim();
  const [, digits = text, suffix] = /^([\d.,]+) ?([kKM])$/.exec(text) ?? [];
  const count = suffix
    ? readNumber(`${digits}e${suffix === "M" ? 6 : 3}`)
    : readNumber(text, text.includes(",") ? "." : ",");
  if (!Number.isInteger(count) || count < 0 || count > limit) {
    const range = `a whole number from 0 to ${limit.toLocaleString("en-US")}`;
    throw new Refusal("invalid_input", `"${text.slice(0, 40)}" is not ${range}.`);
  }
  return count;
}

/** The mark that a file's numbers use, when some show it and none disagrees. */
export function decimalMarkOf(cells: Iterable<string>): DecimalMark | undefined {
  const marks = new Set<DecimalMark>();
  for (const cell of cells) {
    const mark = markShownBy(/\d[\d.,]*/.exec(cell.replace(GROUPED_BY_SPACE, ""))?.[0] ?? "");
    if (mark) marks.add(mark);
  }
  return marks.size === 1 ? [...marks][0] : undefined;
}

function markShownBy(digits: string): DecimalMark | undefined {
  const [asPoint, asComma] = [READINGS["."].test(digits), READINGS[","].test(digits)];
  if (asPoint === asComma) return undefined;
  return asPoint ? "." : ",";
}

function shifted(whole: string, fraction: string, exponent: number): string {
  const padding = "0".repeat(Math.abs(exponent));
  const digits = padding + whole + fraction + padding;
  const point = padding.length + whole.length + exponent;
  const before = digits.slice(0, point).replace(/^0+/, "") || "0";
  const after = digits.slice(point).replace(/0+$/, "");
  return after ? `${before}.${after}` : before;
}
