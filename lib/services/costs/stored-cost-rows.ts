import { createHash } from "node:crypto";
import { groupBy } from "@/lib/collections";
import type { LedgerEntry } from "@/lib/cost/ledger";
import type { CostEntry, Queryable } from "@/lib/db/client";
import { Refusal } from "@/lib/errors";
import type { Recorded } from "@/lib/services/own-records";
import type { CostRow } from "@/lib/sources/cost-csv";
import { formatDay } from "@/lib/text/dates";

// An entry's import key is "csv:CONTENT-REPEAT:POSITION", with "#ID" after it when its row has a cost id.

export type NamedEntry = Recorded &
  Pick<CostEntry, "id" | "importKey" | "note"> & { posting: { seriesId: number } | null };

/** The entries of rows with a cost id: by that id, and the keys that they would have without it. */
type NamedRows = { byId: Map<string | undefined, NamedEntry[]>; contentKeys: Set<string | undefined> };

/** `lacksId` is set for a row that was stored before its sheet had ids. */
export type Standing = { isStored: boolean; lacksId?: boolean; replaces?: NamedEntry[] };

const contentKey = (row: CostRow, position = 0): string => `csv:${row.key}:${position}`;

const idKey = (costId: string): string => createHash("sha256").update(costId).digest("hex").slice(0, 32);

export function importKey(row: CostRow, position: number): string {
  return contentKey(row, position) + (row.costId ? `#${idKey(row.costId)}` : "");
}

export async function loadNamedRows(db: Queryable): Promise<NamedRows> {
  const entries = await db.costEntry.findMany({
    where: { importKey: { startsWith: "csv:", contains: "#" } },
    select: {
      id: true,
      importKey: true,
      note: true,
      actorName: true,
      userId: true,
      posting: { select: { seriesId: true } },
    },
  });
  return {
    byId: groupBy(entries, (entry) => entry.importKey?.split("#")[1]),
    contentKeys: new Set(entries.map((entry) => entry.importKey?.split("#")[0])),
  };
}

/** A cost id names one cost for good, so a row with other figures replaces what that id brought before. */
function byCostId(row: CostRow, named: NamedRows): Standing | undefined {
  const earlier = row.costId ? named.byId.get(idKey(row.costId)) : undefined;
  return earlier && { isStored: earlier.every((entry) => isAsImported(entry, row)), replaces: earlier };
}

/** The same row is known also when its sheet has gained or lost its ids since. */
function byContent(row: CostRow, found: Map<string | null, CostEntry>, named: NamedRows): Standing | undefined {
  if (found.has(contentKey(row))) return { isStored: true, lacksId: row.costId !== null };
  return !row.costId && named.contentKeys.has(contentKey(row)) ? { isStored: true } : undefined;
}

/** A row of this installation's own export is known by its entry's id and day: a spreadsheet may drop the time. */
function byExport(row: CostRow, found: Map<string | null, CostEntry>): Standing | Refusal | undefined {
  const original = found.get(row.entryId);
  if (!original || !row.date || formatDay(original.spentAt) !== formatDay(row.date)) return undefined;
  if (hasFiguresOf(original, row.entries[0])) return { isStored: true };
  const advice = "An edited export changes nothing: remove that entry, then import this file again.";
  return new Refusal("conflict", `Entry ${original.id} is stored with other figures. ${advice}`);
}

/** How each of these rows stands to the ledger. */
export async function standingsOf(
  db: Queryable,
  rows: CostRow[],
  named: NamedRows,
): Promise<(row: CostRow) => Standing | Refusal> {
  const ids = rows.flatMap(({ entryId }) => (entryId && /^\d{1,9}$/.test(entryId) ? Number(entryId) : []));
  const found = await db.costEntry.findMany({
    where: { OR: [{ importKey: { in: rows.map((row) => contentKey(row)) } }, { id: { in: ids } }] },
  });
  const byKey = new Map(found.map((entry) => [entry.importKey, entry]));
  const byId = new Map(found.map((entry) => [String(entry.id), entry]));
  return (row) => byCostId(row, named) ?? byContent(row, byKey, named) ?? byExport(row, byId) ?? { isStored: false };
}

function isAsImported({ importKey, note }: NamedEntry, row: CostRow): boolean {
  // The repeat is left out, since it shifts when a row with the same figures is edited.
  return importKey?.split("-")[0] === contentKey(row).split("-")[0] && (note ?? "") === row.note;
}

/** Within the rounding that the export and a spreadsheet do: a minute and a cent. */
export function hasFiguresOf(stored: CostEntry, entry: LedgerEntry | undefined): boolean {
  const within = (limit: number, a?: number | bigint | null, b?: number | bigint | null): boolean =>
    Math.abs(Number(a ?? 0) - Number(b ?? 0)) < limit;
  return (
    within(1, stored.minutes, entry?.minutes) &&
    within(10_000, stored.moneyMicros, entry?.money) &&
    within(1, stored.inputTokens, entry?.tokens.input) &&
    within(1, stored.outputTokens, entry?.tokens.output) &&
    within(1, stored.cachedTokens, entry?.tokens.cached)
  );
}

/** Gives stored rows the cost ids that their sheet has gained, so that a later edit finds them. */
export async function nameStoredRows(tx: Queryable, rows: CostRow[]): Promise<void> {
  for (const row of rows) {
    for (const position of row.entries.keys()) {
      const where = { importKey: contentKey(row, position) };
      await tx.costEntry.updateMany({ where, data: { importKey: importKey(row, position) } });
    }
  }
}
