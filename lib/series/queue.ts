import type { Fate } from "@/lib/fates/fate";
import type { PostingKind } from "@/lib/fates/series-fate";
import { DAY_MS } from "@/lib/text/dates";
import { type SeriesState, WAITING_STATES } from "./state";

/** After this long without mail or a review, a series leaves the queue. That says nothing of how it ended. */
export const STALE_DAYS = 60;

type Turn = {
  kind: PostingKind;
  state: SeriesState;
  fate: Fate;
  postedAt: Date;
  outcome: SeriesState | null;
  /** Whether the last reviewer's mail gave a Reviewed-by or Acked-by; null when no reviewer has written. */
  approved: boolean | null;
};

/** Since when a series' last version has been a maintainer's to review or to apply; null when it is not. */
export function waitingSince({ kind, state, fate, postedAt, outcome, approved }: Turn): Date | null {
  if (kind !== "patches" || !WAITING_STATES.includes(state) || fate === "merged" || fate === "not_merged") return null;
  return approved !== false || outcome === "under_review" ? postedAt : null;
}

export function isQuiet(lastActivityAt: Date, moment: Date): boolean {
  return +moment - +lastActivityAt > STALE_DAYS * DAY_MS;
}

export function isStale(series: { kind: PostingKind; fate: Fate; lastActivityAt: Date }, moment: Date): boolean {
  return series.kind === "patches" && series.fate === "unknown" && isQuiet(series.lastActivityAt, moment);
}
