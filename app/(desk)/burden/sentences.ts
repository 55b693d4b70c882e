import { formatDays, formatHours, formatMinutes } from "@/lib/cost/duration";
import { loggedMinutes, totalMinutes } from "@/lib/cost/ledger";
import type { BurdenReport, Comparison } from "@/lib/services/costs/burden-report";
import { countOf, formatCount } from "@/lib/text/count";
import { formatDay } from "@/lib/text/dates";

/** Less change than this is within what an estimate can tell. */
const STEADY = 0.05;

function percent(fraction: number): string {
  return fraction > 0 && fraction < 0.005 ? "under 1%" : `${Math.round(fraction * 100)}%`;
}

function howMuch({ total, earlier, firstPostedAt }: BurdenReport, minutes: number): string {
  const logged = loggedMinutes(total.review);
  const estimated =
    logged === null
      ? ", estimated from the reviewers' mail"
      : `, of which ${formatHours(logged)} logged and the rest estimated from mail`;
  const basis = total.review.minutes.estimated === null ? ", as logged" : estimated;
  const amount = `Reviewing ${countOf(total.series, "series", "series")} since ${formatDay(firstPostedAt as Date)} took ${formatHours(minutes)}${basis}.`;
  if (!earlier?.minutes) return amount;
  const change = minutes / earlier.minutes - 1;
  const before = earlier.isYearBefore ? "a year earlier" : "in as long a time before";
  const trend =
    Math.abs(change) < STEADY
      ? "about as much as"
      : `${percent(Math.abs(change))} ${change > 0 ? "more" : "less"} than`;
  return `${amount} That is ${trend} ${before}.`;
}

function againstWriting(
  { name, counts, medians: { generation, review } }: Comparison,
  currency: string,
): string | null {
  if (generation === null || review === null) return null;
  const series = countOf(counts[name], "series", "series");
  const money = new Intl.NumberFormat("en-US", { style: "currency", currency }).format;
  return {
    minutes: `Of the ${series} with a known time of writing, the typical one took ${formatMinutes(generation)} to write and ${formatMinutes(review)} to review.`,
    money: `Of the ${series} with both sides priced, the typical one cost ${money(generation)} to write and ${money(review)} to review.`,
    days: `Of the ${series} that came back in a new version, the typical one spent ${formatDays(generation)} being reworked and ${formatDays(review)} in review.`,
    lines: `The typical reviewed series posted ${formatCount(Math.round(generation))} changed lines and took ${formatMinutes(review)} to review.`,
  }[name];
}

function whereItWent({ total: { minutesByFate } }: BurdenReport, minutes: number): string {
  const { merged, partly_merged, turned_down, open, quiet } = minutesByFate;
  const parts = [
    `${percent((merged + partly_merged) / minutes)} of that time went to work that merged${partly_merged > 0 ? " at least in part" : ""}, and ${turned_down > 0 ? percent(turned_down / minutes) : "none"} to work known not to have`,
    open > 0 && `${percent(open / minutes)} is still open`,
    quiet > 0 && `${percent(quiet / minutes)} is unknown`,
  ];
  return `${parts.filter(Boolean).join("; ")}.`;
}

function whoCarriesIt({ total: { concentration } }: BurdenReport): string | null {
  const { reviewers, peopleForHalf, busiestShare } = concentration;
  if (!peopleForHalf || busiestShare === null) return null;
  if (reviewers === 1) return "One person did all of it.";
  if (peopleForHalf === 1) return `One of ${reviewers} reviewers did ${percent(busiestShare)} of it.`;
  return `${peopleForHalf} of ${formatCount(reviewers)} reviewers did half of it, and the busiest alone ${percent(busiestShare)}.`;
}

/** The report in plain words. A sentence without data is left out. */
export function burdenSentences(report: BurdenReport, comparison: Comparison): string[] {
  const minutes = totalMinutes(report.total.review);
  if (!minutes)
    return [
      `${countOf(report.total.series, "series", "series")} came in. No reviewer has replied, and no minutes are logged.`,
    ];
  const sentences = [
    howMuch(report, minutes),
    whereItWent(report, minutes),
    whoCarriesIt(report),
    againstWriting(comparison, report.currency),
  ];
  return sentences.filter((sentence) => sentence !== null);
}
