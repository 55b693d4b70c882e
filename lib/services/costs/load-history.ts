import { groupBy } from "@/lib/collections";
import { daysBetween } from "@/lib/cost/duration";
import { chooseFormula, type FormulaInUse } from "@/lib/cost/estimate";
import type { LedgerEntry } from "@/lib/cost/ledger";
import { type Costing, loggedSample } from "@/lib/cost/series-cost";
import type { PostingHistory, SeriesHistory } from "@/lib/cost/series-history";
import type { CostEntry, Outcome, Prisma, Queryable } from "@/lib/db/client";
import { type PostingFacts, type PostingScope, postingFacts } from "@/lib/db/queries/cost-history";
import { costVersion } from "@/lib/db/queries/data-version";
import { MADE_UP_DOMAIN } from "@/lib/mail/message";
import { KeptData } from "@/lib/services/kept-reports";
import { readSetting } from "@/lib/services/settings";
import { COST_SETTINGS, loadRates } from "./cost-settings";

export type LoadedCosting = Costing & { currency: string; estimate: FormulaInUse };

/** The formula follows how people review now. */
const REFIT_TO_LATEST = 500;

/** With no mail for this long, the mailbox is an archive, and waits are measured to its end. */
const LIVE_WITHIN_DAYS = 14;

const STANDINGS: Record<Outcome, SeriesHistory["standing"]> = {
  new: "new",
  rfc: "new",
  under_review: "with_author",
  changes_requested: "with_author",
  deferred: "with_author",
  accepted: "merged",
  awaiting_upstream: "merged",
  rejected: "turned_down",
  desk_rejected: "turned_down",
  start_over: "turned_down",
  not_applicable: "turned_down",
  superseded: "turned_down",
};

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
  const [rates, estimate, newest] = await Promise.all([
    loadRates(db),
    fittedFormula.exact(db, null),
    db.posting.findFirst({
      // A patch that was attached here today does not show that the mailbox is up to date.
      where: {
        lastActivityAt: { lte: now },
        series: { isSample: false },
        submission: null,
        NOT: { rootMessageId: { endsWith: MADE_UP_DOMAIN } },
      },
      select: { lastActivityAt: true },
      orderBy: { lastActivityAt: "desc" },
    }),
  ]);
  const lastMail = newest?.lastActivityAt ?? now;
  const asOf = daysBetween(lastMail, now) > LIVE_WITHIN_DAYS ? lastMail : now;
  return { ...rates, formula: estimate.formula, estimate, asOf };
}

export async function loadHistories(db: Queryable, seriesIds: number[]): Promise<SeriesHistory[]> {
  const [rows, postings] = await Promise.all([
    db.series.findMany({
      where: { id: { in: seriesIds } },
      select: { id: true, title: true, subsystems: true, state: true, aiDisclosed: true },
    }),
    loadPostingHistories(db, { seriesIds }),
  ]);
  const bySeries = groupBy(postings, (posting) => posting.seriesId);
  return rows.map(({ state, ...series }) => {
    const own = bySeries.get(series.id) ?? [];
    return { ...series, standing: standingOf(state, own.at(-1)), postings: own };
  });
}

type LoadedPosting = PostingHistory & { seriesId: number; outcome: Outcome | undefined };

function standingOf(state: Outcome, latest: LoadedPosting | undefined): SeriesHistory["standing"] {
  if (state !== "under_review") return STANDINGS[state];
  // A series that was applied in part has this state too.
  if (latest?.appliedAt) return "merged";
  return latest?.outcome === "under_review" ? "with_reviewers" : STANDINGS[state];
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
    outcome: reviews?.at(-1)?.[1],
    replies: (replies ?? []).map(([at, from, person, words, index, size]) => {
      return { sentAt: new Date(at), from, person, words, patch: index === null ? null : { index, lines: size ?? 0 } };
    }),
  };
}
