import { FATES } from "@/lib/cost/burden";
import { formatHours, formatMinutes } from "@/lib/cost/duration";
import { formatEffort, totalMinutes } from "@/lib/cost/ledger";
import { formatEstimatedMoney, formatMoney, sumMoney } from "@/lib/cost/money";
import { formatShare, sumKnown } from "@/lib/cost/statistics";
import type { BurdenReport } from "@/lib/services/costs/burden-report";
import type { BurdenFilter } from "@/lib/services/costs/burden-rows";
import { countOf } from "@/lib/text/count";
import { formatDay } from "@/lib/text/dates";
import { fromReviewTime } from "../headline";

/** What the brief covers, since a printed page shows no filter. */
export function scopeOf({ firstPostedAt, lastPostedAt }: BurdenReport, filter: BurdenFilter): string {
  const parts = [
    filter.subsystem ? `Subsystem ${filter.subsystem}` : "All subsystems",
    filter.fate && `${FATES[filter.fate].toLowerCase()} only`,
    filter.aiDisclosed !== undefined && (filter.aiDisclosed ? "disclosed AI only" : "undisclosed only"),
    filter.queued && "waiting only",
    firstPostedAt && lastPostedAt && `patches posted from ${formatDay(firstPostedAt)} to ${formatDay(lastPostedAt)}`,
  ];
  return parts.filter(Boolean).join(", ");
}

/** The report in plain words, for a reader who does not review patches. A sentence without data is left out. */
export function briefSentences({ total, disclosed, undisclosed, currency }: BurdenReport): string[] {
  const { review, concentration, minutesByActivity } = total;
  const about = (figure: string): string => fromReviewTime(total, figure);
  const hasTime = totalMinutes(review) !== null;
  const labour = sumMoney([review.labour, review.estimatedMoney]);
  const besidesReview = sumKnown([minutesByActivity.checking ?? null, minutesByActivity.follow_up ?? null]);
  const [withAi, without] = [disclosed, undisclosed].map(
    (group) =>
      group.minutesPerSeries.count > 0 &&
      `${fromReviewTime(group, formatMinutes(group.minutesPerSeries.median))} (${group.minutesPerSeries.count} reviewed)`,
  );
  const sentences = [
    `${countOf(total.series, "patch series", "patch series")} came in, as ${countOf(total.postings, "version")} with ${countOf(total.lines, "changed line")}. Known to be merged: ${total.mergedSeries}.`,
    hasTime &&
      `Reviewing took ${formatEffort(review, formatHours)}${labour === null ? "" : `, worth ${(review.estimatedMoney === null ? formatMoney : formatEstimatedMoney)(labour, currency)}`}; the typical reviewed series took ${about(formatMinutes(total.minutesPerSeries.median))}.`,
    total.neverMergedShare !== null &&
      `${about(formatShare(total.neverMergedShare))} of that time went to series that are known not to have merged${total.minutesByFate.quiet > 0 ? `; for another ${formatHours(total.minutesByFate.quiet)}, the ending is unknown` : ""}.`,
    besidesReview !== null && `${formatHours(besidesReview)} of it was follow-up work, or checking of findings.`,
    review.spend !== null &&
      `Bills for review, such as an AI reviewer's, came to ${formatMoney(review.spend, currency)}.`,
    concentration.reviewers > 3 &&
      `The three busiest of ${concentration.reviewers} reviewers carried ${about(formatShare(concentration.busiestThreeShare))} of the time.`,
    withAi &&
      without &&
      `The typical series that disclosed AI help took ${withAi}, against ${without} for the rest. The two groups differ in other ways too.`,
  ];
  return sentences.filter((sentence) => typeof sentence === "string");
}
