import { unique } from "@/lib/collections";
import { formatMinutes } from "./duration";
import {
  formatEstimatedMoney,
  formatMoney,
  type Micros,
  priceMinutes,
  priceTokens,
  sumMoney,
  type TokenCounts,
  type TokenPrice,
} from "./money";
import { addKnown, sumKnown } from "./statistics";

export const SIDES = ["generation", "review"] as const;
export type Side = (typeof SIDES)[number];

/** Measured by a timer or an API, reported by a person, or estimated. */
export const BASES = ["measured", "reported", "estimated"] as const;
export type Basis = (typeof BASES)[number];

export const ACTIVITIES = {
  writing: "Writing",
  drafting: "Drafting by a model",
  review: "Review",
  checking: "Checking a finding",
  follow_up: "Follow-up work",
  ai_review: "AI review",
} as const;
export type Activity = keyof typeof ACTIVITIES;

export const ACTIVITY_NAMES = Object.keys(ACTIVITIES) as Activity[];

export function sideOf(activity: Activity): Side {
  return activity === "writing" || activity === "drafting" ? "generation" : "review";
}

export type LedgerEntry = {
  side: Side;
  basis: Basis;
  activity: Activity;
  minutes: number | null;
  model: string | null;
  tokens: TokenCounts;
  /** What was paid. It replaces the price of the tokens; people's time is priced apart. */
  money: Micros | null;
  /** That of `money`. Left out, it is the installation's. */
  currency?: string;
  /** Who spent the time: one key for all of a person's addresses, else a name. */
  person: string | null;
};

/** All in `currency`. Nothing is converted, so money and prices in any other are left out of sums. */
export type Rates = { currency: string; hourlyRate: Micros | null; prices: ReadonlyMap<string, TokenPrice> };

/** One side's costs. Null is unknown. */
export type Effort = {
  minutes: Record<Basis, number | null>;
  tokens: number | null;
  /** Bills, and tokens at their price. */
  spend: Micros | null;
  /** Logged minutes at the hourly rate. */
  labour: Micros | null;
  /** Estimated minutes at the hourly rate, and bills that were themselves estimates. */
  estimatedMoney: Micros | null;
  /** Models whose tokens are missing from `spend`. */
  unpricedModels: string[];
  /** The currencies of bills that are missing from `spend`. */
  otherCurrencies: string[];
  /** False when some time or tokens could not be priced. */
  fullyPriced: boolean;
};

/** "Google/Gemini-3" and "gemini-3" are one model. */
export function modelKey(model: string): string {
  return model.trim().toLowerCase().replace(/^.*\//, "");
}

function otherCurrencyOf({ money, currency }: LedgerEntry, rates: Rates): string | undefined {
  return money !== null && currency !== rates.currency ? currency : undefined;
}

export function spendOf(entry: LedgerEntry, rates: Rates): Micros | null {
  if (otherCurrencyOf(entry, rates)) return null;
  const { prices } = rates;
  const price = entry.model && prices.get(modelKey(entry.model));
  return entry.money ?? (price ? priceTokens(entry.tokens, price) : null);
}

/** An entry, or the sum of several that are alike, by the rates. `worked` are those of its minutes that were people's. */
export type PricedEntry = Pick<LedgerEntry, "side" | "basis" | "activity" | "person" | "minutes"> & {
  worked: number | null;
  tokens: number | null;
  spend: Micros | null;
  unpricedModel: string | null;
  otherCurrency: string | null;
};

export function priceEntry(entry: LedgerEntry, rates: Rates): PricedEntry {
  const { side, basis, activity, person } = entry;
  const [spend, otherCurrency] = [spendOf(entry, rates), otherCurrencyOf(entry, rates) ?? null];
  const tokens = addKnown(entry.tokens.input ?? entry.tokens.cached, entry.tokens.output);
  const unpricedModel = tokens && spend === null && !otherCurrency ? (entry.model ?? "an unnamed model") : null;
  const [minutes, worked] = [countedMinutes(entry), peoplesMinutes(entry)];
  return { side, basis, activity, person, minutes, worked, tokens, spend, unpricedModel, otherCurrency };
}

export function effortOf(entries: LedgerEntry[], rates: Rates): Effort {
  return addUp(
    entries.map((entry) => priceEntry(entry, rates)),
    rates,
  );
}

export function addUp(entries: PricedEntry[], rates: Rates): Effort {
  const minutes: Effort["minutes"] = { measured: null, reported: null, estimated: null };
  const logged: Worth = { worked: null, spend: null };
  const estimated: Worth = { worked: null, spend: null };
  const unpricedModels = unique(entries.flatMap(({ unpricedModel }) => unpricedModel ?? []));
  const otherCurrencies = unique(entries.flatMap(({ otherCurrency }) => otherCurrency ?? []));
  for (const entry of entries) {
    const worth = entry.basis === "estimated" ? estimated : logged;
    minutes[entry.basis] = addKnown(minutes[entry.basis], entry.minutes);
    worth.worked = addKnown(worth.worked, entry.worked);
    worth.spend = sumMoney([worth.spend, entry.spend]);
  }
  // Shares of an entry must add up to it again, to the last digit.
  for (const basis of BASES) minutes[basis] &&= Math.round(minutes[basis] * 1e9) / 1e9;
  return {
    minutes,
    tokens: sumKnown(entries.map(({ tokens }) => tokens)),
    spend: logged.spend,
    labour: labourOf(logged, rates),
    estimatedMoney: sumMoney([labourOf(estimated, rates), estimated.spend]),
    unpricedModels,
    otherCurrencies,
    fullyPriced:
      unpricedModels.length + otherCurrencies.length === 0 &&
      (rates.hourlyRate !== null || !(logged.worked || estimated.worked)),
  };
}

/** People's minutes, and money paid. */
type Worth = { worked: number | null; spend: Micros | null };

function labourOf({ worked }: Worth, { hourlyRate }: Rates): Micros | null {
  return worked === null || hourlyRate === null ? null : priceMinutes(worked, hourlyRate);
}

export function loggedMinutes({ minutes }: Effort): number | null {
  return addKnown(minutes.measured, minutes.reported);
}

/** "≈ 1 h 30 min" when any of it is an estimate. */
export function formatEffort(effort: Effort, format: (minutes: number | null) => string = formatMinutes): string {
  return (effort.minutes.estimated === null ? "" : "≈ ") + format(totalMinutes(effort));
}

export function totalMinutes(effort: Effort): number | null {
  return addKnown(loggedMinutes(effort), effort.minutes.estimated);
}

export function totalMoney({ spend, labour, estimatedMoney }: Effort): Micros | null {
  return sumMoney([spend, labour, estimatedMoney]);
}

/** A model's running time is nobody's work, so it is never priced by the hour. */
export function peoplesMinutes(entry: LedgerEntry): number | null {
  return entry.activity === "drafting" ? null : countedMinutes(entry);
}

function countedMinutes(entry: LedgerEntry): number | null {
  return entry.activity === "ai_review" ? null : entry.minutes;
}

export function formatWorth(effort: Effort, currency: string): string | null {
  const money = totalMoney(effort);
  return money === null ? null : (effort.estimatedMoney === null ? formatMoney : formatEstimatedMoney)(money, currency);
}
