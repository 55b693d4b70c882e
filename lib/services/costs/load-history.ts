import { groupBy } from "@/lib/collections";
import { chooseFormula, type FormulaInUse } from "@/lib/cost/estimate";
import type { LedgerEntry } from "@/lib/cost/ledger";
import { type Costing, loggedSample } from "@/lib/cost/series-cost";
import type { PostingHistory, SeriesHistory } from "@/lib/cost/series-history";
import type { CostEntry, Fate, Prisma, Queryable } from "@/lib/db/client";
import { type PostingFacts, type PostingScope, postingFacts } from "@/lib/db/queries/cost-history";
import { costVersion } from "@/lib/db/queries/data-version";
import { KeptData } from "@/lib/services/kept-reports";
import { queueMoment } from "@/lib/services/series/queue";
import { readSetting } from "@/lib/services/settings";
import { COST_SETTINGS, loadRates } from "./cost-settings";

export type LoadedCosting = Costing & { currency: string; estimate: FormulaInUse };

/** The formula follows how people review now. */
const REFIT_TO_LATEST = 500;

const WITH_USER = { user: { select: { email: true } } } as const;

export function ledgerEntry(row: CostEntry & { user?: { email: string } | null }): LedgerEntry {
  const { side, basis, activity, minutes, model } = row;
  const tokens = { input: row.inputTokens, output: row.outputTokens, cached: row.cachedTokens };
  const person = (row.spentBy ?? row.user?.email ?? row.actorName).toLowerCase();
  return { side, basis, activity, minutes, model, tokens, money: row.moneyMicros, person };
}

/** Invented series are counted only while there are no real ones. */
export async function showsSample(db: Queryable): Promise<boolean> {
  const first = await db.series.findFirst({ select: { isSample: true }, orderBy: { isSample: "asc" } });
  return first?.isSample ?? false;
}

async function fitFormula(db: Queryable): Promise<FormulaInUse> {
  const { perMail, perHundredWords, perHundredLines, refit } = await readSetting(db, COST_SETTINGS);
  const logged = await db.costEntry.findMany({
    where: { activity: "review", minutes: { gt: 0 }, posting: { series: { isSample: false } } },
    select: { postingId: true },
    orderBy: { id: "desc" },
    take: REFIT_TO_LATEST,
  });
  const postings = await loadPostingHistories(db, { postingIds: logged.flatMap(({ postingId }) => postingId ?? []) });
  const samples = postings.flatMap((posting) => loggedSample(posting) ?? []);
  return chooseFormula({ perMail, perHundredWords, perHundredLines }, samples, refit);
}

const fittedFormula = new KeptData({ version: costVersion, load: fitFormula }).report((formula, _: null) => formula);

export async function loadCosting(db: Queryable, now = new Date()): Promise<LoadedCosting> {
  const [rates, estimate, asOf] = await Promise.all([
    loadRates(db),
    fittedFormula.exact(db, null),
    queueMoment(db, now),
  ]);
  return { ...rates, formula: estimate.formula, estimate, asOf };
}

export async function loadHistories(db: Queryable, seriesIds: number[]): Promise<SeriesHistory[]> {
  const [rows, postings] = await Promise.all([
    db.series.findMany({
      where: { id: { in: seriesIds } },
      select: { id: true, title: true, subsystems: true, fate: true, waitingSince: true, aiDisclosed: true },
    }),
    loadPostingHistories(db, { seriesIds }),
  ]);
  const bySeries = groupBy(postings, (posting) => posting.seriesId);
  return rows.map(({ fate, waitingSince, ...series }) => {
    const isWaiting = waitingSince !== null;
    const own = bySeries.get(series.id) ?? [];
    return { ...series, standing: standingOf(fate, isWaiting), isWaiting, postings: own };
  });
}

type LoadedPosting = PostingHistory & { seriesId: number };

function standingOf(fate: Fate, isWaiting: boolean): SeriesHistory["standing"] {
  if (fate !== "unknown") return fate === "not_merged" ? "turned_down" : "merged";
  return isWaiting ? "new" : "with_author";
}

export async function loadPostingHistories(db: Queryable, scope: PostingScope): Promise<LoadedPosting[]> {
  const posting: Prisma.PostingWhereInput =
    "postingIds" in scope ? { id: { in: scope.postingIds } } : { seriesId: { in: scope.seriesIds } };
  const [facts, entries] = await Promise.all([
    postingFacts(db, scope),
    db.costEntry.findMany({ where: { posting }, include: WITH_USER }),
  ]);
  const byPosting = groupBy(entries, (entry) => entry.postingId);
  return facts.map((one) => postingHistory(one, (byPosting.get(one.id) ?? []).map(ledgerEntry)));
}

function postingHistory(facts: PostingFacts, entries: LedgerEntry[]): LoadedPosting {
  const { id, seriesId, version, lines, replies, reviews } = facts;
  return {
    id,
    seriesId,
    version,
    lines,
    entries,
    postedAt: new Date(facts.postedAt),
    appliedAt: facts.appliedAt === null ? null : new Date(facts.appliedAt),
    decidedAt: (reviews ?? []).map(([at]) => new Date(at)),
    replies: (replies ?? []).map(([at, from, person, words, index, size]) => {
      return { sentAt: new Date(at), from, person, words, patch: index === null ? null : { index, lines: size ?? 0 } };
    }),
  };
}
