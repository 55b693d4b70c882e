import type { CostEntry, Queryable } from "@/lib/db/client";
import { Refusal } from "@/lib/errors";
import type { CostRow } from "@/lib/sources/cost-csv";
import { formatDay } from "@/lib/text/dates";
import { hasFiguresOf } from "./stored-cost-rows";

/** Entries that sheets brought for these series without a cost id, and that this sheet does not hold. */
export async function entriesMissingFrom(db: Queryable, sheet: CostRow[], seriesId: number): Promise<CostEntry[]> {
  const held = new Set(sheet.map(({ key }) => key));
  const entries = await db.costEntry.findMany({ where: { posting: { seriesId }, importKey: { startsWith: "csv:" } } });
  return entries.filter(({ importKey }) => !importKey?.includes("#") && !held.has(importKey?.split(":")[1] ?? ""));
}

/**
 * A new row with no id that differs from a missing entry in one thing may be that entry, edited, or another cost. Only
 * its owner knows. Another day alone is a new cost, unless the sheet `isKnown` from rows that were imported before.
 */
export function refuseIfEdited(row: CostRow, spentAt: Date, missing: CostEntry[], isKnown: boolean): void {
  const edited = missing.find((stored) =>
    row.entries.some((entry) => {
      const isSameDay = formatDay(stored.spentAt) === formatDay(spentAt);
      const sameness = [
        isSameDay,
        stored.activity === entry.activity,
        (stored.spentBy ?? "").toLowerCase() === (entry.person ?? "").toLowerCase(),
        hasFiguresOf(stored, entry),
      ];
      const differences = sameness.filter((isSame) => !isSame).length;
      return isKnown ? differences <= 1 : sameness.slice(0, 3).every(Boolean);
    }),
  );
  if (!edited) return;
  throw new Refusal(
    "conflict",
    `This looks like an edit of the cost of ${formatDay(edited.spentAt)} that a sheet brought before. If so, remove that on the series' Cost tab and import again. If it is another cost, give the row a Cost id.`,
  );
}
