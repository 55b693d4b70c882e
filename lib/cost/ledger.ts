import { formatMinutes } from "./duration";
import { type Micros, priceMinutes, priceTokens, sumMoney, type TokenCounts, type TokenPrice } from "./money";
import { sumKnown } from "./statistics";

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
  /** Who spent the time, as a mail address. */
  person: string | null;
};

export type Rates = { hourlyRate: Micros | null; prices: ReadonlyMap<string, TokenPrice> };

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
  /** False when some time or tokens could not be priced. */
  fullyPriced: boolean;
};

/** "Google/Gemini-3" and "gemini-3" are one model. */
export function modelKey(model: string): string {
  return model.trim().toLowerCase().replace(/^.*\//, "");
}

export function spendOf(entry: LedgerEntry, { prices }: Rates): Micros | null {
  const price = prices.get(modelKey(entry.model ?? ""));
  return entry.money ?? (price ? priceTokens(entry.tokens, price) : null);
}

export function tokensOf({ tokens }: LedgerEntry): number | null {
  return sumKnown([tokens.input ?? tokens.cached, tokens.output]);
}

export function effortOf(entries: LedgerEntry[], rates: Rates): Effort {
  const [estimates, logged] = [entries.filter(isEstimate), entries.filter((entry) => !isEstimate(entry))];
  const minutesBy = (basis: Basis): number | null =>
    sumKnown(entries.filter((entry) => entry.basis === basis).map(countedMinutes));
  const labourOf = (some: LedgerEntry[]): Micros | null => {
    const minutes = sumKnown(some.map(peoplesMinutes));
    return minutes === null || rates.hourlyRate === null ? null : priceMinutes(minutes, rates.hourlyRate);
  };
  const unpriced = entries.filter((entry) => tokensOf(entry) && spendOf(entry, rates) === null);
  return {
    minutes: { measured: minutesBy("measured"), reported: minutesBy("reported"), estimated: minutesBy("estimated") },
    tokens: sumKnown(entries.map(tokensOf)),
    spend: sumMoney(logged.map((entry) => spendOf(entry, rates))),
    labour: labourOf(logged),
    estimatedMoney: sumMoney([labourOf(estimates), ...estimates.map((entry) => spendOf(entry, rates))]),
    unpricedModels: [...new Set(unpriced.map((entry) => entry.model ?? "an unnamed model"))],
    fullyPriced: unpriced.length === 0 && (rates.hourlyRate !== null || !entries.some(peoplesMinutes)),
  };
}

export function loggedMinutes({ minutes }: Effort): number | null {
  return sumKnown([minutes.measured, minutes.reported]);
}

/** "≈ 1 h 30 min" when any of it is an estimate. */
export function formatEffort(effort: Effort, format: (minutes: number | null) => string = formatMinutes): string {
  return (effort.minutes.estimated === null ? "" : "≈ ") + format(totalMinutes(effort));
}

export function totalMinutes({ minutes }: Effort): number | null {
  return sumKnown(Object.values(minutes));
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

function isEstimate(entry: LedgerEntry): boolean {
  return entry.basis === "estimated";
}
