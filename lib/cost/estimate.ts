import { median, sum } from "./statistics";

/** What reviewers' mail shows of their work. */
export type ReviewWork = { mails: number; words: number; linesRead: number };

/** Minutes of review for each unit of work. */
export type Formula = { perMail: number; perHundredWords: number; perHundredLines: number };

/** Assumptions, not measurements: writing 20 words a minute and reading 500 lines an hour. */
export const DEFAULT_FORMULA: Formula = { perMail: 3, perHundredWords: 5, perHundredLines: 12 };

/** A reply to a huge patch does not show that all of it was read. */
export const MAX_LINES_READ_PER_MAIL = 400;

export const MIN_SAMPLES_TO_REFIT = 10;

const REFIT_ROUNDS = 500;
const TERMS = ["perMail", "perHundredWords", "perHundredLines"] as const;

/** One person's mail on one version, and the minutes that they logged on it. */
export type LoggedSample = ReviewWork & { minutes: number; person: string };

export type FormulaInUse = {
  formula: Formula;
  /** Reviews that have both mail and logged minutes. */
  samples: number;
  /** The median of |estimate - logged| / logged over those samples. */
  medianError: number | null;
};

export function estimateMinutes(work: ReviewWork, formula: Formula): number {
  const { perMail, perHundredWords, perHundredLines } = formula;
  return perMail * work.mails + (perHundredWords * work.words + perHundredLines * work.linesRead) / 100;
}

export function checkFormula(formula: Formula, samples: LoggedSample[]): FormulaInUse {
  const errors = samples.map((sample) => Math.abs(estimateMinutes(sample, formula) / sample.minutes - 1));
  return { formula, samples: samples.length, medianError: median(errors) };
}

/** Null with too few samples. */
export function fitFormula(stated: Formula, logged: LoggedSample[]): Formula | null {
  const samples = logged.filter((sample) => estimateMinutes(sample, stated) > 0);
  return samples.length >= MIN_SAMPLES_TO_REFIT ? refit(stated, samples) : null;
}

/**
 * Each round shares the logged minutes among the terms as the formula now would, and sets each term to its share.
 * Unlike least squares, no term can turn negative, a term set to 0 stays off, and the estimates sum to what was logged.
 */
function refit(stated: Formula, samples: LoggedSample[]): Formula {
  const formula = { ...stated };
  const terms = TERMS.map((term) => ({ term, units: samples.map((sample) => unitsOf(sample)[term]) }));
  const used = terms.filter(({ units }) => sum(units) > 0);
  for (let round = 0; round < REFIT_ROUNDS; round++) {
    const shortfalls = samples.map((sample) => sample.minutes / estimateMinutes(sample, formula));
    for (const { term, units } of used) {
      formula[term] *= units.reduce((total, count, i) => total + count * (shortfalls[i] ?? 0), 0) / sum(units);
    }
  }
  return formula;
}

function unitsOf({ mails, words, linesRead }: ReviewWork): Formula {
  return { perMail: mails, perHundredWords: words / 100, perHundredLines: linesRead / 100 };
}

export function describeFormula({ perMail, perHundredWords, perHundredLines }: Formula): string {
  const [mail, words, lines] = [perMail, perHundredWords, perHundredLines].map((minutes) => +minutes.toFixed(1));
  return `${mail} min per review mail + ${words} min per 100 words written + ${lines} min per 100 lines answered`;
}
