import { describeFormula } from "@/lib/cost/estimate";
import { totalMinutes } from "@/lib/cost/ledger";
import { costOfSeries } from "@/lib/cost/series-cost";
import { Prisma, type Queryable } from "@/lib/db/client";
import { reviewedPostings } from "@/lib/db/queries/desk-checks";
import { anyId, read } from "@/lib/db/read";
import {
  comparableSizes,
  MIN_PRECEDENTS,
  nearestPrecedents,
  type Price,
  priceFrom,
  SETTLING_DAYS,
} from "@/lib/desk-check/price";
import { orNotFound } from "@/lib/errors";
import { loadCosting, loadPostingHistories } from "@/lib/services/costs/load-history";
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

/** What reviewing a posting may take, judged by the reviewed postings of other series that are nearest in size. */
export async function priceReview(db: Queryable, postingId: number, now = new Date()): Promise<ReviewPrice> {
  const [[found], costing] = await Promise.all([
    read<{ lines: number }>(db)`SELECT insertions + deletions AS lines FROM "Posting" WHERE id = ${postingId}`,
    loadCosting(db, now),
  ]);
  const { lines: size } = orNotFound(found, `Posting ${postingId}`);
  const settledBy = new Date(+now - SETTLING_DAYS * DAY_MS);
  const nearest = nearestPrecedents(size, await reviewedPostings(db, postingId, comparableSizes(size), settledBy));
  const chosen = Prisma.sql`id = ${anyId(nearest.map(({ id }) => id))}`;
  const [histories, names] = await Promise.all([
    loadPostingHistories(db, chosen),
    read<{ id: number; title: string; version: number; patches: number }>(db)`
      SELECT id, title, version, "patchCount" AS patches FROM "Posting" WHERE ${chosen}`,
  ]);
  const precedents = nearest.flatMap(({ id, seriesId, lines }) => {
    const { title = "", version = 1, patches = 0 } = names.find((row) => row.id === id) ?? {};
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
