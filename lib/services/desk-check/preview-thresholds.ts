import type { Queryable } from "@/lib/db/client";
import { type PostingFigures, postingFigures } from "@/lib/db/queries/desk-checks";
import { readThresholds } from "@/lib/desk-check/threshold-input";
import { crossingsOf, type DeskResult, describeCrossing, METRICS } from "@/lib/desk-check/thresholds";
import { type Page, type Paging, pageFrom } from "@/lib/services/paging";
import { metricsOf, resultUnder } from "./results";
import { areDefaults, loadOwnThresholds, thresholdsFor } from "./thresholds";

export type PreviewedPosting = Pick<PostingFigures, "seriesId" | "title" | "version" | "postedAt" | "state"> & {
  postingId: number;
  now: DeskResult;
  proposed: DeskResult;
  /** The proposed thresholds that would return it. */
  reasons: string[];
};

export type Tally = { returned: number; warned: number; acceptedButReturned: number };

export type ThresholdPreview = Page<PreviewedPosting> & {
  checked: number;
  unchecked: number;
  accepted: number;
  now: Tally;
  proposed: Tally;
};

function tally(postings: PreviewedPosting[], side: "now" | "proposed"): Tally {
  const returned = postings.filter((posting) => posting[side] === "return");
  return {
    returned: returned.length,
    warned: postings.filter((posting) => posting[side] === "warn").length,
    acceptedButReturned: returned.filter(({ state }) => state === "accepted").length,
  };
}

/** Judges a subsystem's past postings from their stored figures. Lists those returned either way, changes first. */
export async function previewThresholds(
  db: Queryable,
  { subsystem, thresholds: given, ...paging }: { subsystem: string; thresholds: unknown } & Paging,
): Promise<ThresholdPreview> {
  const thresholds = readThresholds(given);
  const [all, current] = await Promise.all([postingFigures(db, { subsystem }), loadOwnThresholds(db)]);
  const proposed = new Map(current).set(subsystem, thresholds);
  if (areDefaults(thresholds)) proposed.delete(subsystem);

  const postings = all
    .filter(({ metrics }) => metrics)
    .map((figures): PreviewedPosting => {
      const { id: postingId, seriesId, title, version, postedAt, state, subsystems, overruled } = figures;
      const reasons = crossingsOf(metricsOf(figures), thresholdsFor(subsystems, proposed))
        .filter(({ status, metric }) => status === "fail" && !overruled.includes(METRICS[metric].gate))
        .map(describeCrossing);
      const results = { now: resultUnder(figures, current), proposed: resultUnder(figures, proposed) };
      return { postingId, seriesId, title, version, postedAt, state, ...results, reasons };
    });
  const listed = postings
    .filter(({ now, proposed }) => now === "return" || proposed === "return")
    .sort((a, b) => Number(a.now === a.proposed) - Number(b.now === b.proposed));
  return {
    checked: postings.length,
    unchecked: all.length - postings.length,
    accepted: postings.filter(({ state }) => state === "accepted").length,
    now: tally(postings, "now"),
    proposed: tally(postings, "proposed"),
    ...pageFrom(listed, paging),
  };
}
