import { z } from "zod";
import { ledgerNameField } from "@/lib/services/cost-fields";
import { burdenReport } from "@/lib/services/costs/burden-report";
import { burdenFilterSchema } from "@/lib/services/costs/burden-scope";
import { burdenSeries, burdenSeriesCsv, burdenSeriesSchema } from "@/lib/services/costs/burden-series";
import {
  COST_SETTINGS,
  costSettingsSchema,
  listPrices,
  priceSchema,
  removePrice,
  saveCostSettings,
  savePrice,
  unpricedModels,
} from "@/lib/services/costs/cost-settings";
import { costSchema, ledgerCsv, recordCost, removeCost } from "@/lib/services/costs/ledger-entries";
import { refitPreview } from "@/lib/services/costs/refit";
import { seriesCost, seriesIdOf } from "@/lib/services/costs/series-cost";
import { byId, idField } from "@/lib/services/fields";
import { listsPaged, pageFrom, pagingFields } from "@/lib/services/paging";
import { readSetting } from "@/lib/services/settings";
import { download, operation } from "../operation";

export const getSeriesCost = operation("GET /series/{id}/cost", {
  summary: "Read a series' generation and review cost",
  access: "viewer",
  input: byId.extend(pagingFields),
  run: async ({ id, ...paging }, { db }) => listsPaged(await seriesCost(db, id), ["versions", "entries"], paging),
});

export const postCostEntry = operation("POST /postings/{id}/cost-entries", {
  summary: "Add a cost entry",
  access: "maintainer",
  records: true,
  input: costSchema,
  run: (input, { db, actor }) => recordCost(db, actor, input),
});

export const deleteCostEntry = operation("DELETE /cost-entries/{id}", {
  summary: "Remove a cost entry",
  access: "maintainer",
  input: byId,
  run: ({ id }, { db, actor }) => removeCost(db, actor, id),
});

export const getLedgerCsv = operation("GET /cost-entries.csv", {
  summary: "Download the cost ledger",
  access: "viewer",
  input: z.object({ seriesId: idField.optional() }),
  run: async ({ seriesId }, { db }) =>
    download("costs.csv", "text/csv", await ledgerCsv(db, seriesId && (await seriesIdOf(db, seriesId)))),
});

export const getBurden = operation("GET /burden", {
  summary: "Read review burden by subsystem and over time",
  access: "viewer",
  input: burdenFilterSchema,
  run: (input, { db }) => burdenReport(db, input),
});

export const getBurdenSeries = operation("GET /burden/series", {
  summary: "List review burden by series",
  access: "viewer",
  input: burdenSeriesSchema.extend(pagingFields),
  run: async ({ page, perPage, ...query }, { db }) => {
    const { items, total } = await burdenSeries.exact(db, { ...query, paging: { page, perPage } });
    return { items, total, page, perPage };
  },
});

export const getBurdenSeriesCsv = operation("GET /burden/series.csv", {
  summary: "Download review burden by series",
  access: "viewer",
  input: burdenSeriesSchema,
  run: async (input, { db }) =>
    download("burden.csv", "text/csv", burdenSeriesCsv(await burdenSeries.exact(db, input))),
});

export const getCostSettings = operation("GET /settings/costs", {
  summary: "Read the hourly rate and the estimate formula",
  access: "viewer",
  run: (_, { db }) => readSetting(db, COST_SETTINGS),
});

export const putCostSettings = operation("PUT /settings/costs", {
  summary: "Set the hourly rate and the estimate formula",
  access: "admin",
  input: costSettingsSchema,
  run: async ({ refit, ...input }, { db }) => {
    const fitted = refit ? (await refitPreview.exact(db, null)).fitted : null;
    return saveCostSettings(db, { ...input, ...fitted?.formula });
  },
});

export const getRefit = operation("GET /settings/costs/refit", {
  summary: "See what fitting the estimate formula to logged minutes would change",
  access: "admin",
  run: (_, { db }) => refitPreview.exact(db, null),
});

export const getPrices = operation("GET /prices", {
  summary: "List token prices, in millionths for a million tokens",
  access: "viewer",
  input: z.object(pagingFields),
  run: async (paging, { db }) => {
    const { currency } = await readSetting(db, COST_SETTINGS);
    return { currency, ...pageFrom(await listPrices(db), paging) };
  },
});

export const getUnpricedModels = operation("GET /unpriced-models", {
  summary: "List the models whose tokens have neither a bill nor a price",
  access: "admin",
  input: z.object(pagingFields),
  run: async (paging, { db }) => pageFrom(await unpricedModels(db), paging),
});

export const postPrice = operation("POST /prices", {
  summary: "Set a model's token price",
  access: "admin",
  input: priceSchema,
  run: (input, { db }) => savePrice(db, input),
});

export const deletePrice = operation("DELETE /prices/{model}", {
  summary: "Remove a model's token price",
  access: "admin",
  input: z.object({ model: ledgerNameField }),
  run: ({ model }, { db }) => removePrice(db, model),
});
