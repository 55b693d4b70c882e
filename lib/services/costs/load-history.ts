import { groupBy } from "@/lib/collections";
import type { Formula, LoggedSample } from "@/lib/cost/estimate";
import type { LedgerEntry } from "@/lib/cost/ledger";
import { loggedSamples } from "@/lib/cost/review-work";
import type { Costing } from "@/lib/cost/series-cost";
import type { LoggedEntry, PostingHistory, SeriesHistory } from "@/lib/cost/series-history";
import { NO_SUBSYSTEM } from "@/lib/cost/subsystem-shares";
import { type CostEntry, Prisma, type Queryable } from "@/lib/db/client";
import { type PostingFacts, postingCosts, postingFacts } from "@/lib/db/queries/cost-history";
import { anyId, read } from "@/lib/db/read";
import { queueMoment } from "@/lib/services/postings/queue";
import { readSetting } from "@/lib/services/settings";
import { patchSubsystems } from "@/lib/subsystem/patch-subsystems";
import { COST_SETTINGS, loadRates } from "./cost-settings";
import { loadPeople, type People } from "./people";

/** The formula is held against how people review now. */
const LATEST_SAMPLES = 100;

export function ledgerEntry(row: CostEntry): LedgerEntry {
  const { side, basis, activity, minutes, model, currency } = row;
  const tokens = { input: row.inputTokens, output: row.outputTokens, cached: row.cachedTokens };
  return {
    side,
    basis,
    activity,
    minutes,
    model,
    tokens,
    money: row.moneyMicros,
    currency: currency ?? undefined,
    person: null,
  };
}

/** Invented series are counted only while there are no real ones. */
export async function showsSample(db: Queryable): Promise<boolean> {
  const [first] = await read<{ isSample: boolean }>(db)`
    SELECT NOT EXISTS (SELECT FROM "Series" WHERE NOT "isSample") AS "isSample" FROM "Series" LIMIT 1`;
  return first?.isSample ?? false;
}

export async function statedFormula(db: Queryable): Promise<Formula> {
  const { perMail, perHundredWords, perHundredLines } = await readSetting(db, COST_SETTINGS);
  return { perMail, perHundredWords, perHundredLines };
}

export async function loadLoggedSamples(db: Queryable, most = LATEST_SAMPLES): Promise<LoggedSample[]> {
  const logged = Prisma.sql`id = ANY(ARRAY(
    SELECT "postingId" FROM "CostEntry" e JOIN "Posting" version ON version.id = "postingId" JOIN "Series" s ON s.id = "seriesId"
    WHERE activity = 'review' AND minutes > 0 AND NOT "isSample" ORDER BY e.id DESC LIMIT ${most}))`;
  return (await loadPostingHistories(db, logged)).flatMap(loggedSamples);
}

export async function loadCosting(db: Queryable, now = new Date()): Promise<Costing> {
  const [rates, formula, asOf] = await Promise.all([loadRates(db), statedFormula(db), queueMoment(db, now)]);
  return { ...rates, formula, asOf };
}

export async function loadHistories(db: Queryable, seriesIds: number[]): Promise<SeriesHistory[]> {
  const [rows, postings] = await Promise.all([
    read<Omit<SeriesHistory, "postings">>(db)`
      SELECT id, title, fate, "aiDisclosed", "waitingSince" IS NOT NULL AS "isWaiting" FROM "Series" WHERE id = ${anyId(seriesIds)}`,
    loadPostingHistories(db, Prisma.sql`"seriesId" = ${anyId(seriesIds)}`),
  ]);
  const bySeries = groupBy(postings, (posting) => posting.seriesId);
  return rows.map((series) => ({ ...series, postings: bySeries.get(series.id) ?? [] }));
}

type LoadedPosting = PostingHistory & { seriesId: number };

/** Of the postings that meet an SQL condition. */
export async function loadPostingHistories(db: Queryable, chosen: Prisma.Sql): Promise<LoadedPosting[]> {
  const [facts, rows, people] = await Promise.all([postingFacts(db, chosen), postingCosts(db, chosen), loadPeople(db)]);
  const byPosting = groupBy(rows, (row) => row.postingId);
  return facts.map((one) => {
    const entries = (byPosting.get(one.id) ?? []).map((row) => {
      return { ...ledgerEntry(row), person: people.ofEntry(row), patches: row.patchNumbers ?? [] };
    });
    return postingHistory(one, entries, people);
  });
}

function postingHistory(facts: PostingFacts, entries: LoggedEntry[], people: People): LoadedPosting {
  const { decided, patches, replies, ...posting } = facts;
  const subsystems = patchSubsystems(patches.map(([, , paths]) => paths));
  return {
    ...posting,
    entries,
    decidedAt: decided.map((at) => new Date(at)),
    patches: patches.map(([number, size], index) => ({
      number,
      lines: size,
      subsystem: subsystems[index] ?? NO_SUBSYSTEM,
    })),
    replies: replies.map(([at, from, address, words, patch]) => {
      return { sentAt: new Date(at), from, person: people.ofAddress(address), words, patch };
    }),
  };
}
