import { unique } from "@/lib/collections";
import { insertRows } from "@/lib/db/bulk";
import type { Database, Queryable } from "@/lib/db/client";
import { queueForMatching } from "@/lib/db/queries/pending-matches";
import { countRepeats, evidenceHashes } from "@/lib/db/queries/store-reports";
import { BugPlacer, type TitledPlacement } from "@/lib/services/identity/bug-placer";
import { changingIdentity, refreshBugs } from "@/lib/services/identity/refresh";
import { rehomeLocalReports } from "@/lib/services/identity/rehome-reports";
import { NOISE_FRAMES } from "@/lib/services/parsing/noise-frames";
import { linkSeriesNaming } from "@/lib/services/series/derive-candidates";
import { readSetting } from "@/lib/services/settings";
import type { BugRecord } from "@/lib/sources/bug-record";
import { type Placed, storeOutsideBugs } from "./outside-bugs";
import { type Entry, prepareRecord } from "./prepare-record";
import { ReportStore } from "./report-store";

export type StoreOptions = {
  /** The format or route, shown beside each report. */
  source: string;
  isSample?: boolean;
};

const factKey = (bugId: number, contentHash: string): string => `${bugId}:${contentHash}`;

async function storeEvidence(tx: Queryable, placed: Placed[]): Promise<void> {
  const bugIds = placed.filter(({ entry }) => entry.evidence.length > 0).map(({ bugId }) => bugId);
  if (bugIds.length === 0) return;
  const stored = await evidenceHashes(tx, unique(bugIds));
  const known = new Set(stored.map((row) => factKey(row.bugId, row.contentHash)));
  const rows: Record<string, unknown>[] = [];
  for (const item of placed) {
    for (const fact of item.entry.evidence) {
      if (known.has(factKey(item.bugId, fact.contentHash))) continue;
      known.add(factKey(item.bugId, fact.contentHash));
      rows.push({ ...fact, bugId: item.bugId });
      item.isNew = item.changesBug = true;
    }
  }
  await insertRows(tx, "Evidence", rows);
}

/** A reproducer that is known already gains what was missing, such as its text when only its link was known. */
async function storeReproducers(tx: Queryable, placed: Placed[]): Promise<void> {
  for (const item of placed) {
    for (const given of item.entry.reproducers) {
      const where = { bugId_contentHash: { bugId: item.bugId, contentHash: given.contentHash } };
      const stored: Record<string, unknown> | null = await tx.reproducer.findUnique({ where });
      const missing = Object.entries(given).filter(([key, value]) => value && !stored?.[key]);
      if (missing.length === 0) continue;
      await tx.reproducer.upsert({
        where,
        create: { ...given, bugId: item.bugId },
        update: Object.fromEntries(missing),
      });
      item.isNew = item.changesBug = true;
    }
  }
}

async function placeByTitle(
  tx: Queryable,
  entries: Entry[],
  reports: ReportStore,
  isSample: boolean,
  now: Date,
): Promise<Placed[]> {
  const placementOf = (entry: Entry): TitledPlacement => {
    return { ...entry, seenAt: entry.reports[0]?.log.date ?? entry.firstSeenAt ?? now };
  };
  const placer = await BugPlacer.load(tx, entries.map(placementOf), isSample);
  const placed: Placed[] = [];
  for (const entry of entries) {
    const holder = entry.reports.map((report) => reports.bugHolding(report)).find(Boolean);
    placed.push({ entry, bugId: holder ?? (await placer.place(placementOf(entry))), isNew: false, changesBug: false });
  }
  await placer.save();
  return placed;
}

/** Returns the bugs that changed in more than their counts and last sightings. */
async function refreshPlaced(tx: Queryable, placed: Placed[], newLogIds: number[]): Promise<number[]> {
  const touched = unique(placed.filter((item) => item.isNew).map((item) => item.bugId));
  const changed = new Set(placed.filter((item) => item.changesBug).map((item) => item.bugId));
  const onlyReported = touched.filter((id) => !changed.has(id));
  const repeated = new Set(await countRepeats(tx, onlyReported, newLogIds));
  if (repeated.size > 0) await queueForMatching(tx, [...repeated]);
  const others = touched.filter((id) => !repeated.has(id));
  await refreshBugs(tx, others);
  return others;
}

/** Stores prepared entries in one transaction. Storing the same ones again changes nothing. */
export function storeEntries(
  db: Database,
  entries: Entry[],
  { source, isSample = false }: StoreOptions,
): Promise<Placed[]> {
  return changingIdentity(db, async (tx) => {
    const now = new Date();
    const reports = await ReportStore.open(tx, entries);
    const complete = async (placed: Placed[]): Promise<number[]> => {
      const newLogIds = await reports.save(placed, source, now);
      await storeEvidence(tx, placed);
      await storeReproducers(tx, placed);
      return refreshPlaced(tx, placed, newLogIds);
    };
    const outside = await storeOutsideBugs(
      tx,
      entries.filter((entry) => entry.outsideIds.length > 0),
      isSample,
    );
    await linkSeriesNaming(
      tx,
      outside.filter((item) => item.isNew).flatMap(({ entry }) => entry.outsideIds.map(({ id }) => id)),
    );
    await rehomeLocalReports(tx, await complete(outside), isSample);
    const localEntries = entries.filter((entry) => entry.outsideIds.length === 0);
    const local = await placeByTitle(tx, localEntries, reports, isSample, now);
    await complete(local);
    const byEntry = new Map([...outside, ...local].map((item) => [item.entry, item]));
    return entries.map((entry) => byEntry.get(entry) as Placed);
  });
}

/** Stores records at once and says, for each, which bugs it went to. Large inputs go through an `ImportSink`. */
export async function storeRecords(
  db: Database,
  records: BugRecord[],
  options: StoreOptions,
): Promise<{ bugIds: number[]; isNew: boolean }[]> {
  const noiseFrames = await readSetting(db, NOISE_FRAMES);
  const prepared = records.map((record) => prepareRecord(record, { noiseFrames, keepUnrecognised: true }));
  const placed = await storeEntries(db, prepared.flat(), options);
  return prepared.map((entries) => {
    const own = placed.splice(0, entries.length);
    return { bugIds: own.map((item) => item.bugId), isNew: own.some((item) => item.isNew) };
  });
}
