import { type ClusterStatus, STATUS_LABELS } from "@/lib/identity/cluster-status";
import { SERIES_STATES, type SeriesState } from "@/lib/series/state";

/** Why something is in a person's inbox, the most pressing first. */
export const REASONS = {
  assigned: "Assigned to you",
  mention: "Mentions you",
  answer: "Reply to you",
  ready: "Reviewed, ready to apply",
  answered_version: "New version of one you answered",
  came_back: "Came back",
  reopened: "Reopened",
  new_bug: "New bug",
  routed: "Routed to you",
  likely_fix: "May already be fixed",
  candidate: "Has a new patch",
  reproducer: "Has a new reproducer",
  new_series: "New series",
  new_version: "New version",
  woke: "Snooze ended",
  watched: "New activity",
  overdue: "Unanswered too long",
} as const;

export type Reason = keyof typeof REASONS;

const DECISIONS: Record<string, string> = {
  same: "merged two clusters",
  different: "judged two clusters to be different",
  split: "split the cluster",
  split_reports: "split reports off",
  status: "set the status",
  subsystems: "set the subsystems",
  undo: "undid a decision",
};

/** One sentence, without its full stop. A note's own words follow it. */
export function describeEvent({ kind, by, text }: { kind: string; by: string; text: string }): string {
  const sentences: Record<string, string> = {
    posted: `${by} posted v${text}`,
    replied: `${by} replied`,
    approved: `${by} gave a Reviewed-by or Acked-by`,
    reviewed: `${by} recorded a review: ${SERIES_STATES[text as SeriesState]?.toLowerCase()}`,
    ended: `Seen as ${text.replace("_", " ")}`,
    reported: "First reported",
    reproducer: "A reproducer was found",
    candidate: `${by} offered a patch`,
    likely_fix: "A patch was found that may fix it",
    status: `Now ${STATUS_LABELS[text as ClusterStatus]?.toLowerCase()}`,
    routed: `Routed to ${text.replaceAll(" ", ", ")}`,
    decided: `${by} ${DECISIONS[text]}`,
    assigned: text ? `${by} assigned it to ${text}` : `${by} unassigned it`,
    note: `${by} noted`,
  };
  return sentences[kind] ?? kind;
}
