import { z } from "zod";
import { DEFAULT_FORMULA, type Formula } from "@/lib/cost/estimate";
import { modelKey, type Rates } from "@/lib/cost/ledger";
import { moneyToDecimal, parseMoney } from "@/lib/cost/money";
import type { Database, Queryable } from "@/lib/db/client";
import { Refusal } from "@/lib/errors";
import { flagField } from "@/lib/services/fields";
import { readSetting, type Setting, writeSetting } from "@/lib/services/settings";
import { ledgerNameField, moneyField } from "./cost-fields";

export type CostSettings = Formula & { currency: string; hourlyRate: string | null; refit: boolean };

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
  refit: flagField,
});

export const COST_SETTINGS: Setting<CostSettings> = {
  key: "costs",
  schema: storedSchema,
  fallback: { currency: "USD", hourlyRate: null, ...DEFAULT_FORMULA, refit: true },
};

/** It replaces all settings, so leaving out the hourly rate clears it. */
export const costSettingsSchema = storedSchema.extend({ hourlyRate: moneyField });

export const priceSchema = z.object({
  model: ledgerNameField,
  input: moneyField.describe("For a million tokens, like the other two."),
  output: moneyField,
  cached: moneyField,
});

export async function loadRates(db: Queryable): Promise<Rates & { currency: string }> {
  const [{ currency, hourlyRate }, rows] = await Promise.all([
    readSetting(db, COST_SETTINGS),
    db.modelPrice.findMany(),
  ]);
  const prices = new Map(
    rows.map((row) => [row.model, { input: row.inputMicros, output: row.outputMicros, cached: row.cachedMicros }]),
  );
  return { currency, hourlyRate: parseMoney(hourlyRate ?? ""), prices };
}

export async function saveCostSettings(
  db: Database,
  input: z.output<typeof costSettingsSchema>,
): Promise<CostSettings> {
  const rate = parseMoney(input.hourlyRate ?? "", input);
  const settings = { ...input, hourlyRate: rate === null ? null : moneyToDecimal(rate) };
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
  const price = { inputMicros, outputMicros, cachedMicros: micros(given.cached) };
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
