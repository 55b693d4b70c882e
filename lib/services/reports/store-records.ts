import { unique } from "@/lib/collections";
import { insertRows } from "@/lib/db/bulk";
import type { Database, Queryable } from "@/lib/db/client";
import { countRepeats } from "@/lib/db/queries/bug-reports";
import { addImport } from "@/lib/db/queries/imported-rows";
import { evidenceHashes } from "@/lib/db/queries/known-rows";
import { queueForMatching } from "@/lib/db/queries/pending-matches";
import { type Naming, recordNamings } from "@/lib/db/queries/record-events";
import { wholeDatabase } from "@/lib/db/visibility/scoped-database";
import { absorbBugs } from "@/lib/services/identity/absorb-bug";
import { BugPlacer, type TitledPlacement } from "@/lib/services/identity/bug-placer";
import { changingIdentity, type Realm, refreshBugs } from "@/lib/services/identity/refresh";
import { rehomeLocalReports } from "@/lib/services/identity/rehome-reports";
import { linkSeriesNaming } from "@/lib/services/postings/derive-candidates";
import { readSetting } from "@/lib/services/settings";
import type { BugRecord } from "@/lib/sources/bug-record";
import { admitEntries } from "./admit-entries";
import { type Arrival, BY_HAND } from "./arrival";
import { NOISE_FRAMES } from "./noise-frames";
import { type Placed, storeOutsideBugs } from "./outside-bugs";
import { type Entry, prepareRecord } from "./prepare-record";
import { keepStoredHashes, ReportStore } from "./report-store";

export type StoreOptions = Partial<Arrival> & {
  /** The format or route, shown beside each report. */
  source: string;
};

/** What became of an entry. With neither a bug nor a refusal, an admin has deleted it. */
export type Stored = { bugId?: number; isNew: boolean; refusal?: string };

const factKey = (bugId: number, contentHash: string): string => `${bugId}:${contentHash}`;

async function storeEvidence(tx: Queryable, placed: Placed[], importId: number): Promise<void> {
  const bugIds = placed.filter(({ entry }) => entry.evidence.length > 0).map(({ bugId }) => bugId);
  if (bugIds.length === 0) return;
  const stored = await evidenceHashes(tx, unique(bugIds));
  const known = new Map<string, number | null>(stored.map((row) => [factKey(row.bugId, row.contentHash), row.id]));
  const broughtAgain: number[] = [];
  const rows: Record<string, unknown>[] = [];
  for (const item of placed) {
    for (const fact of item.entry.evidence) {
      const id = known.get(factKey(item.bugId, fact.contentHash));
      if (id) broughtAgain.push(id);
      if (id !== undefined) continue;
      known.set(factKey(item.bugId, fact.contentHash), null);
      rows.push({ ...fact, bugId: item.bugId, importIds: [importId], mailId: item.entry.mailId ?? null });
      item.isNew = item.changesBug = true;
    }
  }
  await insertRows(tx, "Evidence", rows);
  await addImport(tx, "Evidence", broughtAgain, importId);
}

/** A reproducer that is known already gains what was missing, such as its text when only its link was known. */
async function storeReproducers(tx: Queryable, placed: Placed[], importId: number): Promise<void> {
  const broughtAgain: number[] = [];
  for (const item of placed) {
    for (const given of item.entry.reproducers) {
      const where = { bugId_contentHash: { bugId: item.bugId, contentHash: given.contentHash } };
      const stored: Record<string, unknown> | null = await tx.reproducer.findUnique({ where });
      if (stored) broughtAgain.push(stored.id as number);
      const missing = Object.entries(given).filter(([key, value]) => value && !stored?.[key]);
      if (missing.length === 0) continue;
      await tx.reproducer.upsert({
        where,
        create: { ...given, bugId: item.bugId, importIds: [importId] },
        update: Object.fromEntries(missing),
      });
      item.isNew = item.changesBug = true;
    }
  }
  await addImport(tx, "Reproducer", broughtAgain, importId);
}

async function placeByTitle(
  tx: Queryable,
  entries: Entry[],
  reports: ReportStore,
  realm: Realm,
  now: Date,
): Promise<Placed[]> {
  const placementOf = (entry: Entry): TitledPlacement => {
    const [report] = entry.reports;
    const date = report?.log.date ?? entry.firstSeenAt;
    return { ...entry, seenAt: date ?? now, undated: date ? undefined : report?.parsed };
  };
  const placer = await BugPlacer.load(tx, entries.map(placementOf), realm, { isArriving: true });
  const placed: Placed[] = [];
  for (const entry of entries) {
    const holder = entry.reports.map((report) => reports.bugHolding(report)).find(Boolean);
    const absorbs = holder ? [] : placer.bridge(placementOf(entry));
    const bugId = holder ?? (await placer.place(placementOf(entry)));
    placed.push({ entry, bugId, isNew: false, changesBug: false, absorbs });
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

function namingIn({ bugId, entry: { mailId, reports, reproducers } }: Placed): Naming[] {
  return mailId && reports.length === 0 ? [{ bugId, mailId, givesReproducer: reproducers.length > 0 }] : [];
}

/** Stores prepared entries in one transaction. Storing the same ones again changes nothing. */
export function storeEntries(db: Database, given: Entry[], options: StoreOptions): Promise<Stored[]> {
  const arrival = { ...BY_HAND, ...options };
  const { importId, isSample } = arrival;
  return changingIdentity(wholeDatabase(db), async (tx) => {
    const now = new Date();
    await keepStoredHashes(tx, given);
    const { admitted: entries, refused } = await admitEntries(tx, given, arrival);
    const reports = await ReportStore.open(tx, entries);
    const complete = async (placed: Placed[]): Promise<number[]> => {
      const newLogIds = await reports.save(placed, arrival, now);
      await storeEvidence(tx, placed, importId);
      await storeReproducers(tx, placed, importId);
      const onlyNamed = placed.filter(({ entry }) => entry.reports.length === 0).map(({ bugId }) => bugId);
      await addImport(tx, "Bug", onlyNamed, importId);
      const changed = await refreshPlaced(tx, placed, newLogIds);
      await recordNamings(tx, placed.flatMap(namingIn));
      await absorbBugs(
        tx,
        placed.flatMap((item) => item.absorbs),
      );
      return changed;
    };
    const outside = await storeOutsideBugs(
      tx,
      entries.filter((entry) => entry.outsideIds.length > 0),
      arrival,
    );
    await linkSeriesNaming(
      tx,
      outside.filter((item) => item.isNew).flatMap(({ entry }) => entry.outsideIds.map(({ id }) => id)),
    );
    await rehomeLocalReports(tx, await complete(outside), isSample);
    const localEntries = entries.filter((entry) => entry.outsideIds.length === 0);
    const local = await placeByTitle(tx, localEntries, reports, arrival, now);
    await complete(local);
    const byEntry = new Map([...outside, ...local].map((item) => [item.entry, item]));
    return given.map((entry) => byEntry.get(entry) ?? { isNew: false, refusal: refused.get(entry) });
  });
}

/** Stores records at once and says, for each, which bugs it went to. Large inputs go through an `ImportSink`. */
export async function storeRecords(
  db: Database,
  records: BugRecord[],
  options: StoreOptions & { mailId?: string },
): Promise<{ bugIds: number[]; isNew: boolean }[]> {
  const noiseFrames = await readSetting(db, NOISE_FRAMES);
  const prepared = records.map((record) => prepareRecord(record, { noiseFrames, keepUnrecognised: true }));
  const placed = await storeEntries(
    db,
    prepared.flat().map((entry) => ({ ...entry, mailId: options.mailId })),
    options,
  );
  return prepared.map((entries) => {
    const own = placed.splice(0, entries.length);
    return { bugIds: own.flatMap((item) => item.bugId ?? []), isNew: own.some((item) => item.isNew) };
  });
}
