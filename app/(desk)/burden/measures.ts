import type { ChartRow, ChartSeries } from "@/components/charts/chart-data";
import type { RowsQuery } from "@/components/charts/rows-href";
import type { Burden } from "@/lib/cost/burden";
import { inHours } from "@/lib/cost/duration";
import { loggedMinutes, totalMinutes } from "@/lib/cost/ledger";
import { inPercent, share } from "@/lib/cost/statistics";
import { STALE_DAYS } from "@/lib/series/queue";

/** One figure of the report, drawn once by subsystem and once over time. */
export type Measure = {
  title: string;
  unit: string;
  description: string;
  /** Replaces the description over time. */
  overTime?: string;
  empty: string;
  /** Parts of one whole are stacked; other figures become lines over time. */
  stacked: boolean;
  series: (restsOnEstimates: boolean) => ChartSeries[];
  values: (burden: Burden) => ChartRow["values"];
  sampleSize: (burden: Burden) => number;
  sampleNoun: [singular: string, plural: string];
  rows: RowsQuery;
};

const NO_REVIEW = "No review time is known: no reviewer has replied, and no minutes are logged.";

export const REVIEW_HOURS: Measure = {
  title: "Review time",
  unit: "hours",
  description: "With checking of findings and follow-up work. A series in two subsystems counts in both.",
  overTime: "By when the reviewed version was posted.",
  empty: NO_REVIEW,
  stacked: true,
  series: () => [
    { key: "logged", label: "Logged", tone: 1 },
    { key: "estimated", label: "Estimated", tone: 1, estimated: true },
  ],
  values: ({ review }) => ({ logged: inHours(loggedMinutes(review)), estimated: inHours(review.minutes.estimated) }),
  sampleSize: (burden) => burden.series,
  sampleNoun: ["series", "series"],
  rows: {},
};

export const NEVER_MERGED: Measure = {
  title: "Time on series not known to have merged",
  unit: "%",
  description: `Of all review time. Unknown is ${STALE_DAYS} days of silence with no sighting; it may have merged unannounced.`,
  overTime: "By when the reviewed version was posted. Recent series are still open, so they pull this down.",
  empty: NO_REVIEW,
  stacked: true,
  series: (estimated) => [
    { key: "turned_down", label: "Not merged", tone: 4, estimated },
    { key: "quiet", label: "Unknown", tone: 5, estimated },
  ],
  values: ({ minutesByFate, review }) => ({
    turned_down: inPercent(share(minutesByFate.turned_down, totalMinutes(review))),
    quiet: inPercent(share(minutesByFate.quiet, totalMinutes(review))),
  }),
  sampleSize: (burden) => burden.minutesPerSeries.count,
  sampleNoun: ["reviewed series", "reviewed series"],
  rows: {},
};

const FIRST_REVIEW: Measure = {
  title: "Time to first review",
  unit: "days",
  description: "From posting until a person first answered or applied it. Unanswered versions are left out.",
  empty: "No version has been reviewed yet.",
  stacked: false,
  series: () => [{ key: "median", label: "Median", tone: 3 }],
  values: ({ daysToFirstReview }) => ({ median: daysToFirstReview.median }),
  sampleSize: (burden) => burden.daysToFirstReview.count,
  sampleNoun: ["reviewed version", "reviewed versions"],
  rows: { sort: "daysToFirstReview" },
};

const QUEUE_AGE: Measure = {
  title: "Queue age",
  unit: "days",
  description: "Of the series whose latest version still waits for a reviewer.",
  overTime: "Of the versions that waited for their first review when each period ended.",
  empty: "Nothing waits for a reviewer.",
  stacked: false,
  series: () => [{ key: "median", label: "Median", tone: 2 }],
  values: ({ queueAge }) => ({ median: queueAge.median ?? undefined }),
  sampleSize: (burden) => burden.queueAge.count,
  sampleNoun: ["series waiting", "series waiting"],
  rows: { sort: "queueAge", queued: true },
};

const CONCENTRATION: Measure = {
  title: "Concentration of reviewing",
  unit: "%",
  description: "The share of review time that falls on the busiest people.",
  empty: NO_REVIEW,
  stacked: true,
  series: (estimated) => [
    { key: "first", label: "Busiest reviewer", tone: 1, estimated },
    { key: "next", label: "Next two", tone: 2, estimated },
  ],
  values: ({ concentration: { busiestShare, busiestThreeShare } }) => ({
    first: inPercent(busiestShare),
    next: inPercent(busiestThreeShare && busiestThreeShare - (busiestShare ?? 0)),
  }),
  sampleSize: (burden) => burden.concentration.reviewers,
  sampleNoun: ["reviewer", "reviewers"],
  rows: {},
};

export const MEASURES = [REVIEW_HOURS, NEVER_MERGED, FIRST_REVIEW, QUEUE_AGE, CONCENTRATION];
