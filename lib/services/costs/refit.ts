import { unique } from "@/lib/collections";
import { checkFormula, estimateMinutes, type FormulaInUse, fitFormula } from "@/lib/cost/estimate";
import { isReviewTime, workByReviewer } from "@/lib/cost/review-work";
import { sum } from "@/lib/cost/statistics";
import { Prisma, type Queryable } from "@/lib/db/client";
import { COST_VERSION } from "@/lib/db/queries/data-version";
import { keptReport } from "@/lib/services/kept-reports";
import { loadLoggedSamples, loadPostingHistories, statedFormula } from "./load-history";

const LATEST_SAMPLES = 500;

/** What fitting the rates to the logged minutes would do. Nothing uses the fit until an admin accepts it. */
export type Refit = {
  /** How many people the samples come from. The rates would then stand for everyone. */
  people: number;
  stated: FormulaInUse & { estimatedMinutes: number };
  /** Null with too few samples. */
  fitted: (FormulaInUse & { estimatedMinutes: number }) | null;
};

async function tryRefit(db: Queryable): Promise<Refit> {
  const [stated, samples] = await Promise.all([statedFormula(db), loadLoggedSamples(db, LATEST_SAMPLES)]);
  const fitted = fitFormula(stated, samples);
  const real = Prisma.sql`"seriesId" IN (SELECT id FROM "Series" WHERE NOT "isSample" AND kind <> 'pull_request')`;
  const postings = await loadPostingHistories(db, real);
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

export const refitPreview = keptReport("refit", COST_VERSION, tryRefit);
