import { z } from "zod";
import { ACTIVITY_NAMES, BASES, type Side, sideOf, spendOf } from "@/lib/cost/ledger";
import { type Micros, moneyToDecimal, parseMoney } from "@/lib/cost/money";
import { writeCsv } from "@/lib/csv/write";
import type { CostEntry, Database, Prisma, Queryable } from "@/lib/db/client";
import { orNotFound, Refusal } from "@/lib/errors";
import { type Actor, signedBy } from "@/lib/services/actor";
import { ledgerNameField, minutesField, moneyField, tokensField } from "@/lib/services/cost-fields";
import { dateField, idField, noteField } from "@/lib/services/fields";
import { changingIdentity } from "@/lib/services/identity/refresh";
import { requireMayWithdraw } from "@/lib/services/own-records";
import { refreshSeriesOf } from "@/lib/services/postings/derive-series";
import { loadRates } from "./cost-settings";
import { ledgerEntry } from "./load-history";

export const costSchema = z.object({
  id: idField,
  activity: z.enum(ACTIVITY_NAMES).describe("writing and drafting are generation; the rest are review."),
  basis: z.enum(BASES).default("reported"),
  minutes: minutesField,
  model: ledgerNameField.optional(),
  inputTokens: tokensField,
  outputTokens: tokensField,
  cachedTokens: tokensField.describe("The part of the input that was read from a cache."),
  money: moneyField,
  spentBy: ledgerNameField.optional().describe("The person or AI reviewer, when it is not the caller."),
  spentAt: dateField.optional(),
  note: noteField,
});

type Origin = "draftRunId" | "reviewId" | "findingVerdictId";

export type ListedEntry = Omit<CostEntry, "importKey" | "moneyMicros" | "currency" | Origin> & {
  /** The bill, else the tokens at today's price. */
  spendMicros: Micros | null;
  /** That of `spendMicros`. */
  currency: string;
};

export async function recordCost(
  db: Database,
  actor: Actor,
  { id: postingId, money, ...entry }: z.output<typeof costSchema>,
): Promise<{ id: number }> {
  orNotFound(await db.posting.findUnique({ where: { id: postingId }, select: { id: true } }), "That posting");
  if ((entry.minutes ?? entry.inputTokens ?? entry.outputTokens ?? money ?? null) === null) {
    throw new Refusal("invalid_input", "Give minutes, tokens or money.");
  }
  if (entry.activity === "ai_review" && !entry.spentBy) {
    throw new Refusal("invalid_input", "Name the AI reviewer whose cost this is (spentBy).");
  }
  if ((entry.cachedTokens ?? 0) > (entry.inputTokens ?? 0)) {
    throw new Refusal("invalid_input", "Cached tokens are part of the input tokens, so they cannot be more.");
  }
  const { currency } = await loadRates(db);
  const paid = paidColumns(parseMoney(money ?? "", { currency }), currency);
  const data = { ...entry, ...paid, postingId, side: sideOf(entry.activity), ...signedBy(actor) };
  const created = await db.costEntry.create({ data, select: { id: true } });
  await renewDisclosure(db, [data]);
  return created;
}

export function paidColumns(
  moneyMicros: Micros | null,
  currency: string,
): { moneyMicros: Micros | null; currency: string | null } {
  return { moneyMicros, currency: moneyMicros === null ? null : currency };
}

/** A generation cost that names a model discloses AI use. Call it after adding or removing these entries. */
export async function renewDisclosure(
  db: Database,
  entries: { side: Side; model?: string | null; postingId?: number | null }[],
): Promise<void> {
  const ids = entries.flatMap(({ side, model, postingId }) => (side === "generation" && model && postingId) || []);
  if (ids.length > 0) await changingIdentity(db, (tx) => refreshSeriesOf(tx, ids));
}

export async function removeCost(db: Database, actor: Actor, id: number): Promise<{ id: number }> {
  const entry = orNotFound(await db.costEntry.findUnique({ where: { id } }), "That cost entry");
  requireMayWithdraw(actor, entry);
  await db.costEntry.deleteMany({ where: { id } });
  await renewDisclosure(db, [entry]);
  return { id };
}

export async function listEntries(db: Queryable, where: Prisma.CostEntryWhereInput): Promise<ListedEntry[]> {
  const [rates, rows] = await Promise.all([
    loadRates(db),
    db.costEntry.findMany({ where, orderBy: [{ spentAt: "asc" }, { id: "asc" }] }),
  ]);
  return rows.map((row) => {
    const { importKey, moneyMicros, draftRunId, reviewId, findingVerdictId, ...shown } = row;
    return {
      ...shown,
      spendMicros: moneyMicros ?? spendOf(ledgerEntry(row), rates),
      currency: row.currency ?? rates.currency,
    };
  });
}

/** The ledger in the form that the import reads. "Priced" is for the reader: it follows the price table. */
export async function ledgerCsv(db: Queryable, seriesId?: number): Promise<string> {
  const rates = await loadRates(db);
  const rows = await db.costEntry.findMany({
    where: { posting: seriesId ? { seriesId } : { series: { isSample: false } } },
    include: { posting: { select: { title: true, version: true, rootMessageId: true } } },
    orderBy: [{ spentAt: "asc" }, { id: "asc" }],
  });
  const decimal = (micros: Micros | null): string | null => (micros === null ? null : moneyToDecimal(micros));
  return writeCsv(
    [
      ...["Entry id", "Series", "Version", "Message-ID", "Date", "Side", "Activity", "Basis", "Person", "Minutes"],
      ...["Model", "Input tokens", "Output tokens", "Cached tokens", "Money", "Priced", "Currency", "Note"],
    ],
    rows.map(({ posting, ...row }) => [
      ...[row.id, posting?.title, posting?.version, posting?.rootMessageId, row.spentAt, row.side, row.activity],
      ...[row.basis, row.spentBy ?? row.actorName, row.minutes?.toFixed(2), row.model],
      ...[row.inputTokens, row.outputTokens, row.cachedTokens, decimal(row.moneyMicros)],
      ...[decimal(row.moneyMicros ?? spendOf(ledgerEntry(row), rates)), row.currency ?? rates.currency, row.note],
    ]),
  );
}
