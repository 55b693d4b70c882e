import { describeFormula } from "@/lib/cost/estimate";
import { totalMinutes } from "@/lib/cost/ledger";
import { costOfSeries } from "@/lib/cost/series-cost";
import type { Queryable } from "@/lib/db/client";
import { costVersion } from "@/lib/db/queries/data-version";
import { reviewedPostings } from "@/lib/db/queries/desk-checks";
import { MIN_PRECEDENTS, nearestPrecedents, type Price, priceFrom, SETTLING_DAYS } from "@/lib/desk-check/price";
import { orNotFound } from "@/lib/errors";
import { loadCosting, loadPostingHistories } from "@/lib/services/costs/load-history";
import { KeptData } from "@/lib/services/kept-reports";
import { DAY_MS } from "@/lib/text/dates";

export type PricedPrecedent = {
  postingId: number;
  seriesId: number;
  title: string;
  version: number;
  lines: number;
  patches: number;
  minutes: number;
  /** The minutes come from the formula, at least in part, and not from someone's log. */
  estimated: boolean;
};

export type ReviewPrice = {
  /** Null when there are fewer precedents than `precedentsNeeded`. */
  minutes: Price | null;
  precedentsNeeded: number;
  /** The most similar first. */
  precedents: PricedPrecedent[];
  formula: string;
};

const reviewed = new KeptData({ version: costVersion, load: reviewedPostings }).report((postings, _: null) => postings);

/** What reviewing a posting may take, judged by the reviewed postings of other series that are nearest in size. */
export async function priceReview(db: Queryable, postingId: number, now = new Date()): Promise<ReviewPrice> {
  const found = await db.posting.findUnique({
    where: { id: postingId },
    include: { series: { select: { isSample: true } } },
  });
  const { seriesId, series, insertions, deletions } = orNotFound(found, `Posting ${postingId}`);
  const settledBy = new Date(now.getTime() - SETTLING_DAYS * DAY_MS);
  const [history, costing] = await Promise.all([reviewed.exact(db, null), loadCosting(db, now)]);
  const nearest = nearestPrecedents(
    insertions + deletions,
    history.filter(
      (other) =>
        other.seriesId !== seriesId &&
        other.isSample === series.isSample &&
        (other.hasMinutes || other.postedAt <= settledBy),
    ),
  );

  const postingIds = nearest.map(({ id }) => id);
  const [histories, titles] = await Promise.all([
    loadPostingHistories(db, { postingIds }),
    db.posting.findMany({ where: { id: { in: postingIds } }, select: { id: true, title: true } }),
  ]);
  const precedents = nearest.flatMap(({ id, seriesId, version, lines, patches }) => {
    const title = titles.find((row) => row.id === id)?.title ?? "";
    const postings = histories.filter((posting) => posting.id === id);
    const { review } = costOfSeries(
      { id: seriesId, title, fate: "unknown", isWaiting: false, aiDisclosed: false, postings },
      costing,
    );
    const minutes = totalMinutes(review);
    const estimated = review.minutes.estimated !== null;
    return minutes === null ? [] : [{ postingId: id, seriesId, title, version, lines, patches, minutes, estimated }];
  });
  return {
    minutes: priceFrom(precedents.map(({ minutes }) => minutes)),
    precedentsNeeded: MIN_PRECEDENTS,
    precedents,
    formula: describeFormula(costing.formula),
  };
}
