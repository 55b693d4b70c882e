import type { KeyFigure } from "@/components/charts/key-figures";
import { hrefWithQuery, type RowsQuery } from "@/components/charts/rows-href";
import type { Burden } from "@/lib/cost/burden";
import { formatDays, formatHours } from "@/lib/cost/duration";
import { formatEffort, loggedMinutes } from "@/lib/cost/ledger";
import { formatShare } from "@/lib/cost/statistics";
import type { BurdenReport } from "@/lib/services/costs/burden-report";
import type { BurdenFilter } from "@/lib/services/costs/burden-rows";
import { countOf } from "@/lib/text/count";
import { formatDay } from "@/lib/text/dates";

/** Marks a figure that is worked out from review time, when some of that time is estimated. */
export function fromReviewTime({ review }: Burden, figure: string): string {
  return review.minutes.estimated === null || figure === "unknown" ? figure : `≈ ${figure}`;
}

function hoursOrNone(minutes: number): string {
  return minutes > 0 ? formatHours(minutes) : "none";
}

export function headlineFigures({ total, asOf }: BurdenReport, filter: BurdenFilter): KeyFigure[] {
  const { review, minutesByFate, daysToFirstReview, queueAge, concentration } = total;
  const rows = (query: RowsQuery): string => hrefWithQuery("/burden/series", { ...filter, ...query });
  const logged = loggedMinutes(review);
  return [
    {
      label: "Review time",
      value: formatEffort(review, formatHours),
      note: `${countOf(total.series, "series", "series")}; ${logged === null ? "none of it" : formatHours(logged)} logged`,
      href: rows({}),
    },
    {
      label: "Never merged",
      value: fromReviewTime(total, formatShare(total.neverMergedShare)),
      note: `Of that time: ${hoursOrNone(minutesByFate.turned_down)}. Fate unknown: ${hoursOrNone(minutesByFate.quiet)} more`,
    },
    {
      label: "Time to first review",
      value: formatDays(daysToFirstReview.median),
      note: `Median of ${countOf(daysToFirstReview.count, "version")}`,
      href: rows({ sort: "daysToFirstReview" }),
    },
    {
      label: "Queue age",
      value: queueAge.count > 0 ? formatDays(queueAge.median) : "no queue",
      note: `${queueAge.count > 0 ? `Median of ${queueAge.count} waiting` : "Nothing waited"} on ${formatDay(asOf)}`,
      href: rows({ sort: "queueAge", queued: true }),
    },
    {
      label: "Half the reviewing falls on",
      value: fromReviewTime(
        total,
        concentration.peopleForHalf ? countOf(concentration.peopleForHalf, "person", "people") : "unknown",
      ),
      note: `Of ${countOf(concentration.reviewers, "reviewer")}`,
    },
  ];
}
