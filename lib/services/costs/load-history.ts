import { groupBy } from "@/lib/collections";
import { checkFormula, type Formula, type FormulaInUse, type LoggedSample } from "@/lib/cost/estimate";
import type { LedgerEntry } from "@/lib/cost/ledger";
import { loggedSamples } from "@/lib/cost/review-work";
import type { Costing } from "@/lib/cost/series-cost";
import type { LoggedEntry, PostingHistory, SeriesHistory } from "@/lib/cost/series-history";
import { NO_SUBSYSTEM } from "@/lib/cost/subsystem-shares";
import type { CostEntry, Prisma, Queryable } from "@/lib/db/client";
import { type PostingFacts, type PostingScope, postingFacts } from "@/lib/db/queries/cost-history";
import { costVersion } from "@/lib/db/queries/data-version";
import { KeptData } from "@/lib/services/kept-reports";
import { queueMoment } from "@/lib/services/postings/queue";
import { readSetting } from "@/lib/services/settings";
import { patchSubsystems } from "@/lib/subsystem/patch-subsystems";
import { COST_SETTINGS, loadRates } from "./cost-settings";
import { loadPeople, type People } from "./people";

export type LoadedCosting = Costing & { estimate: FormulaInUse };

/** The formula is held against how people review now. */
const LATEST_SAMPLES = 500;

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
  const first = await db.series.findFirst({ select: { isSample: true }, orderBy: { isSample: "asc" } });
  return first?.isSample ?? false;
}

export async function statedFormula(db: Queryable): Promise<Formula> {
  const { perMail, perHundredWords, perHundredLines } = await readSetting(db, COST_SETTINGS);
  return { perMail, perHundredWords, perHundredLines };
}

export async function loadLoggedSamples(db: Queryable): Promise<LoggedSample[]> {
  const logged = await db.costEntry.findMany({
    where: { activity: "review", minutes: { gt: 0 }, posting: { series: { isSample: false } } },
    select: { postingId: true },
    orderBy: { id: "desc" },
    take: LATEST_SAMPLES,
  });
  const postings = await loadPostingHistories(db, { postingIds: logged.flatMap(({ postingId }) => postingId ?? []) });
  return postings.flatMap(loggedSamples);
}

const checkedFormula = new KeptData({
  version: costVersion,
  load: async (db) => checkFormula(await statedFormula(db), await loadLoggedSamples(db)),
}).report((formula, _: null) => formula);

export async function loadCosting(db: Queryable, now = new Date()): Promise<LoadedCosting> {
  const [rates, estimate, asOf] = await Promise.all([
    loadRates(db),
    checkedFormula.exact(db, null),
    queueMoment(db, now),
  ]);
  return { ...rates, formula: estimate.formula, estimate, asOf };
}

export async function loadHistories(db: Queryable, seriesIds: number[]): Promise<SeriesHistory[]> {
  const [rows, postings] = await Promise.all([
    db.series.findMany({
      where: { id: { in: seriesIds } },
      select: { id: true, title: true, fate: true, waitingSince: true, aiDisclosed: true },
    }),
    loadPostingHistories(db, { seriesIds }),
  ]);
  const bySeries = groupBy(postings, (posting) => posting.seriesId);
  return rows.map(({ waitingSince, ...series }) => {
    return { ...series, isWaiting: waitingSince !== null, postings: bySeries.get(series.id) ?? [] };
  });
}

type LoadedPosting = PostingHistory & { seriesId: number };

export async function loadPostingHistories(db: Queryable, scope: PostingScope): Promise<LoadedPosting[]> {
  const posting: Prisma.PostingWhereInput =
    "postingIds" in scope ? { id: { in: scope.postingIds } } : { seriesId: { in: scope.seriesIds } };
  const [facts, rows, people] = await Promise.all([
    postingFacts(db, scope),
    db.costEntry.findMany({ where: { posting }, include: { review: { select: { patchNumbers: true } } } }),
    loadPeople(db),
  ]);
  const byPosting = groupBy(rows, (row) => row.postingId);
  return facts.map((one) => {
    const entries = (byPosting.get(one.id) ?? []).map((row) => {
      return { ...ledgerEntry(row), person: people.ofEntry(row), patches: row.review?.patchNumbers };
    });
    return postingHistory(one, entries, people);
  });
}

function postingHistory(facts: PostingFacts, entries: LoggedEntry[], people: People): LoadedPosting {
  const { id, seriesId, version, lines, replies, decidedAt } = facts;
  const patches = facts.patches ?? [];
  const subsystems = patchSubsystems(patches.map(([, , paths]) => paths));
  return {
    ...{ id, seriesId, version, lines, entries },
    postedAt: new Date(facts.postedAt),
    appliedAt: facts.appliedAt === null ? null : new Date(facts.appliedAt),
    decidedAt: (decidedAt ?? []).map((at) => new Date(at)),
    patches: patches.map(([number, size], index) => ({
      number,
      lines: size,
      subsystem: subsystems[index] ?? NO_SUBSYSTEM,
    })),
    replies: (replies ?? []).map(([at, from, address, words, patch]) => {
      return { sentAt: new Date(at), from, person: people.ofAddress(address), words, patch };
    }),
  };
}
