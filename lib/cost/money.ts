import { type DecimalMark, readDecimal } from "@/lib/csv/numbers";
import { Refusal } from "@/lib/errors";

/** Millionths of a currency's unit. */
export type Micros = bigint;

/** Per million tokens. Cached tokens cost as much as other input unless they have a price. */
export type TokenPrice = { input: Micros; output: Micros; cached: Micros | null };

/** `cached` is the part of `input` that was read from a cache. */
export type TokenCounts = { input: number | null; output: number | null; cached: number | null };

const MILLION = 1_000_000n;
const MAX_MICROS = 1_000_000_000n * MILLION;
const SYMBOLS: Record<string, string[]> = {
  $: ["USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN", "TWD"],
  US$: ["USD"],
  "€": ["EUR"],
  "£": ["GBP"],
  "¥": ["JPY", "CNY"],
  "₹": ["INR"],
};
const CURRENCY_MARK = /^(US\$|\p{Sc}|[A-Z]{3}\b|[A-Z]{3}(?=\d))|(US\$|\p{Sc}|(?<![A-Z])[A-Z]{3})$/u;

export type MoneyOptions = { currency?: string; decimalMark?: DecimalMark };

/** Reads `34`, `$34.50`, `1.234,50 €` or `12 USD`, never through a float. Blank is unknown, which is not zero. */
export function parseMoney(typed: string, { currency, decimalMark }: MoneyOptions = {}): Micros | null {
  const text = typed.trim().toUpperCase();
  if (text === "") return null;
  const shown = typed.trim().slice(0, 40);
  const mark = /\d/.test(text) ? CURRENCY_MARK.exec(text)?.[0] : undefined;
  const decimal = readDecimal(mark ? text.replace(mark, "") : text, decimalMark);
  if (mark && currency && !currenciesMarkedBy(mark).includes(currency)) {
    throw new Refusal("invalid_input", `"${shown}" is not in ${currency}, the currency in use. Convert it first.`);
  }
  if (decimal.startsWith("-")) throw new Refusal("invalid_input", `"${shown}" is negative; a cost cannot be.`);
  const [whole = "0", fraction = ""] = decimal.split(".");
  const micros = divideRounded(BigInt(whole + fraction.padEnd(7, "0").slice(0, 7)), 10n);
  if (micros > MAX_MICROS) throw new Refusal("invalid_input", `"${shown}" is over the limit of one billion.`);
  return micros;
}

export function currenciesMarkedBy(mark: string): string[] {
  return SYMBOLS[mark] ?? [mark];
}

/** Exact and without a symbol, for forms, CSV and JSON: "34.5". Never three decimals, which could be thousands. */
export function moneyToDecimal(micros: Micros): string {
  const fraction = (micros % MILLION).toString().padStart(6, "0").replace(/0+$/, "");
  if (fraction === "") return `${micros / MILLION}`;
  return `${micros / MILLION}.${fraction.length === 3 ? `${fraction}0` : fraction}`;
}

/** For reading: "$34.00". Amounts under a cent keep their digits, so that they never look free. */
export function formatMoney(micros: Micros | null, currency = "USD"): string {
  if (micros === null) return "unknown";
  const digits = micros > 0n && micros < 10_000n ? { maximumFractionDigits: 6 } : {};
  const format = new Intl.NumberFormat("en-US", { style: "currency", currency, ...digits });
  return format.format(moneyToDecimal(micros) as Intl.StringNumericLiteral);
}

/** "≈ $55,738": cents would claim a precision that an estimate lacks. */
export function formatEstimatedMoney(micros: Micros, currency: string): string {
  if (micros < 10n * MILLION) return `≈ ${formatMoney(micros, currency)}`;
  const format = new Intl.NumberFormat("en-US", { style: "currency", currency, maximumFractionDigits: 0 });
  return `≈ ${format.format(divideRounded(micros, MILLION))}`;
}

/** For drawing only: a float is not exact. */
export function moneyToNumber(micros: Micros): number {
  return Number(micros) / 1e6;
}

/** Null when no tokens were counted. */
export function priceTokens(tokens: TokenCounts, price: TokenPrice): Micros | null {
  if (tokens.input === null && tokens.output === null && tokens.cached === null) return null;
  const cached = BigInt(tokens.cached ?? 0);
  const fresh = BigInt(Math.max(0, (tokens.input ?? 0) - (tokens.cached ?? 0)));
  const output = BigInt(tokens.output ?? 0);
  return divideRounded(fresh * price.input + cached * (price.cached ?? price.input) + output * price.output, MILLION);
}

export function priceMinutes(minutes: number, hourlyRate: Micros): Micros {
  return divideRounded(BigInt(Math.round(minutes * 100)) * hourlyRate, 6000n);
}

/** The sum of what is known; null when nothing is. */
export function sumMoney(amounts: (Micros | null)[]): Micros | null {
  return amounts.reduce((total, amount) => (amount === null ? total : (total ?? 0n) + amount), null);
}

export function divideRounded(dividend: bigint, divisor: bigint): bigint {
  return (dividend + divisor / 2n) / divisor;
}
