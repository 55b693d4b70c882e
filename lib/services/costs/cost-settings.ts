import { z } from "zod";
import { DEFAULT_FORMULA, type Formula } from "@/lib/cost/estimate";
import { modelKey, type Rates } from "@/lib/cost/ledger";
import { moneyToDecimal, parseMoney, type TokenPrice } from "@/lib/cost/money";
import type { Database, Queryable } from "@/lib/db/client";
import { read } from "@/lib/db/read";
import { Refusal } from "@/lib/errors";
import { ledgerNameField, moneyField } from "@/lib/services/cost-fields";
import { flagField } from "@/lib/services/fields";
import { readSetting, type Setting, writeSetting } from "@/lib/services/settings";

export type CostSettings = Formula & { currency: string; hourlyRate: string | null };

const termField = z.coerce.number().min(0).max(1000);

const storedSchema = z.object({
  currency: z
    .string()
    .trim()
    .toUpperCase()
    .regex(/^[A-Z]{3}$/, "must be a three-letter code such as USD or EUR"),
  hourlyRate: z.string().nullable(),
  perMail: termField,
  perHundredWords: termField,
  perHundredLines: termField,
});

export const COST_SETTINGS: Setting<CostSettings> = {
  key: "costs",
  schema: storedSchema,
  fallback: { currency: "USD", hourlyRate: null, ...DEFAULT_FORMULA },
};

/** It replaces all settings, so leaving out the hourly rate clears it. */
export const costSettingsSchema = storedSchema.extend({
  hourlyRate: moneyField,
  refit: flagField.default(false).describe("Take, this once, the three rates that GET /settings/costs/refit offers."),
});

export const priceSchema = z.object({
  model: ledgerNameField,
  input: moneyField.describe("For a million tokens, like the other two."),
  output: moneyField,
  cached: moneyField,
});

export type ListedPrice = TokenPrice & { model: string; currency: string };

export async function listPrices(db: Queryable): Promise<ListedPrice[]> {
  const rows = await read<Record<"model" | "currency" | "input" | "output", string> & { cached: string | null }>(db)`
    SELECT model, currency, "inputMicros"::text AS input, "outputMicros"::text AS output, "cachedMicros"::text AS cached
    FROM "ModelPrice" ORDER BY model`;
  return rows.map(({ model, currency, input, output, cached }) => {
    return { model, currency, input: BigInt(input), output: BigInt(output), cached: cached ? BigInt(cached) : null };
  });
}

export async function loadRates(db: Queryable): Promise<Rates> {
  const [{ currency, hourlyRate }, rows] = await Promise.all([readSetting(db, COST_SETTINGS), listPrices(db)]);
  const prices = new Map(
    rows.flatMap(({ model, currency: own, ...price }) => (own === currency ? [[model, price] as const] : [])),
  );
  return { currency, hourlyRate: parseMoney(hourlyRate ?? ""), prices };
}

export async function saveCostSettings(
  db: Database,
  input: Omit<z.output<typeof costSettingsSchema>, "refit">,
): Promise<CostSettings> {
  const before = await readSetting(db, COST_SETTINGS);
  const rate = parseMoney(input.hourlyRate ?? "", input);
  const settings = { ...input, hourlyRate: rate === null ? null : moneyToDecimal(rate) };
  const isBare = /^[\d.,\s]+$/.test(input.hourlyRate ?? "");
  if (isBare && input.currency !== before.currency && settings.hourlyRate === before.hourlyRate) {
    throw new Refusal(
      "invalid_input",
      `The hourly rate of ${before.hourlyRate} is in ${before.currency}. Give it in ${input.currency}, or write "${before.hourlyRate} ${input.currency}" if it is the same.`,
    );
  }
  await writeSetting(db, COST_SETTINGS, settings);
  return settings;
}

export async function savePrice(db: Database, given: z.output<typeof priceSchema>): Promise<{ model: string }> {
  const settings = await readSetting(db, COST_SETTINGS);
  const micros = (amount: string | null | undefined): bigint | null => parseMoney(amount ?? "", settings);
  const [model, inputMicros, outputMicros] = [modelKey(given.model), micros(given.input), micros(given.output)];
  if (!/\w/.test(model) || inputMicros === null || outputMicros === null) {
    throw new Refusal("invalid_input", "A price needs a model, and amounts for input and for output tokens.");
  }
  const price = { inputMicros, outputMicros, cachedMicros: micros(given.cached), currency: settings.currency };
  await db.modelPrice.upsert({ where: { model }, create: { model, ...price }, update: price });
  return { model };
}

export async function removePrice(db: Database, model: string): Promise<{ removed: number }> {
  return { removed: (await db.modelPrice.deleteMany({ where: { model: modelKey(model) } })).count };
}

/** Models whose tokens are in the ledger with neither a bill nor a price. */
export async function unpricedModels(db: Queryable): Promise<string[]> {
  const { prices } = await loadRates(db);
  const used = await db.costEntry.groupBy({
    by: ["model"],
    where: { moneyMicros: null, OR: [{ inputTokens: { gt: 0 } }, { outputTokens: { gt: 0 } }] },
  });
  const keys = used.flatMap(({ model }) => (model ? modelKey(model) : []));
  return [...new Set(keys)].filter((key) => !prices.has(key)).sort();
}
