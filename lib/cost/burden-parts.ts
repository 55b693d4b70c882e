import { lastActivity } from "./elapsed";
import { addUp, priceEntry } from "./ledger";
import { moneyToNumber } from "./money";
import { type Costing, costOfSeries } from "./series-cost";
import type { SeriesHistory } from "./series-history";
import { addKnown, sum } from "./statistics";
import type { EntryShare } from "./subsystem-shares";

function costColumns(entry: EntryShare | undefined, costing: Costing): Record<string, unknown> {
  if (!entry) return {};
  const priced = priceEntry(entry, costing);
  const { spend, worked } = priced;
  const labour =
    worked === null || costing.hourlyRate === null ? null : (worked / 60) * moneyToNumber(costing.hourlyRate);
  const worth = addKnown(spend === null ? null : moneyToNumber(spend), labour);
  return { ...priced, spend: spend?.toString(), worth, isPriced: addUp([priced], costing).fullyPriced };
}

/**
 * A series' costs as `BurdenPart` rows, which Postgres filters and adds up. Each version has a row in each of the
 * series' subsystems, and more where it has several costs there.
 */
export function burdenParts(history: SeriesHistory, costing: Costing): Record<string, unknown>[] {
  const { id: seriesId, fate, aiDisclosed, isWaiting, subsystems, versions } = costOfSeries(history, costing);
  const ofSeries = { seriesId, fate, aiDisclosed, activeMs: +lastActivity(history) };
  return versions.flatMap(({ postingId, postedAt, elapsed, work, patches, entries, lines }, index) => {
    const ofVersion = {
      postingId,
      postedMs: +postedAt,
      isWaiting: isWaiting && index === versions.length - 1,
      ...elapsed,
    };
    const parts = subsystems.flatMap((subsystem) => {
      const own = patches.filter((patch) => patch.subsystem === subsystem);
      const [first, ...more] = entries.filter((entry) => entry.subsystem === subsystem);
      return [
        { subsystem, patches: own.length, lines: sum(own.map((patch) => patch.lines)), ...costColumns(first, costing) },
        ...more.map((entry) => ({ subsystem, patches: 0, lines: 0, ...costColumns(entry, costing) })),
      ];
    });
    // A cover letter may tell the size of patches that are not here.
    if (parts[0]) parts[0].lines += lines - sum(patches.map((patch) => patch.lines));
    const { mails, words } = work;
    return parts.map((part, position) => ({ ...ofSeries, ...ofVersion, mails, words, position, ...part }));
  });
}
