import { unique } from "@/lib/collections";
import { checkFormula, estimateMinutes, type FormulaInUse, fitFormula } from "@/lib/cost/estimate";
import { isReviewTime, workByReviewer } from "@/lib/cost/review-work";
import { sum } from "@/lib/cost/statistics";
import type { Queryable } from "@/lib/db/client";
import { loadLoggedSamples, loadPostingHistories, statedFormula } from "./load-history";

/** What fitting the rates to the logged minutes would do. Nothing uses the fit until an admin accepts it. */
export type Refit = {
  /** How many people the samples come from. The rates would then stand for everyone. */
  people: number;
  stated: FormulaInUse & { estimatedMinutes: number };
  /** Null with too few samples. */
  fitted: (FormulaInUse & { estimatedMinutes: number }) | null;
};

export async function previewRefit(db: Queryable): Promise<Refit> {
  const [stated, samples] = await Promise.all([statedFormula(db), loadLoggedSamples(db)]);
  const fitted = fitFormula(stated, samples);
  const series = await db.series.findMany({
    where: { isSample: false, kind: { not: "pull_request" } },
    select: { id: true },
  });
  const postings = await loadPostingHistories(db, { seriesIds: series.map(({ id }) => id) });
  const unlogged = postings.flatMap((posting) =>
    [...workByReviewer(posting)].flatMap(([person, work]) =>
      posting.entries.some((entry) => isReviewTime(entry) && entry.person === person) ? [] : [...work.values()],
    ),
  );
  const effectOf = (formula: typeof stated): Refit["stated"] => ({
    ...checkFormula(formula, samples),
    estimatedMinutes: sum(unlogged.map((work) => estimateMinutes(work, formula))),
  });
  return {
    people: unique(samples.map(({ person }) => person)).length,
    stated: effectOf(stated),
    fitted: fitted && effectOf(fitted),
  };
}
