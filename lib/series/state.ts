import type { Ending } from "@/lib/fates/fate";

/** Patchwork's states, and two of our own. */
export const SERIES_STATES = {
  new: "New",
  under_review: "Under review",
  rfc: "RFC",
  changes_requested: "Changes requested",
  awaiting_upstream: "Awaiting upstream",
  accepted: "Accepted",
  superseded: "Superseded",
  deferred: "Deferred",
  not_applicable: "Not applicable",
  rejected: "Rejected",
  desk_rejected: "Desk rejected",
  start_over: "Start over",
} as const;

export type SeriesState = keyof typeof SERIES_STATES;

/** The states in which the next move is a reviewer's. */
export const WAITING_STATES: SeriesState[] = ["new", "under_review", "rfc"];

export const TURNED_DOWN_STATES: SeriesState[] = ["not_applicable", "rejected", "desk_rejected", "start_over"];

export type StateEvidence = {
  /** The outcome of the latest review recorded here. */
  outcome: SeriesState | null;
  ending: Ending & { wasTaken: boolean };
  patchworkState: string | null;
  superseded: boolean;
  answered: boolean;
  rfc: boolean;
};

function isSeriesState(text: string): text is SeriesState {
  return Object.hasOwn(SERIES_STATES, text);
}

/** Accepted means merged: the fate has already weighed the reviews against the mail and the trees. */
export function postingState(evidence: StateEvidence): { state: SeriesState; reason: string } {
  const { outcome, ending, patchworkState, superseded, answered, rfc } = evidence;
  if (ending.wasTaken) return { state: "accepted", reason: ending.reason };
  const decided = outcome && outcome !== "accepted" && { state: outcome, reason: "recorded in a review" };
  if (decided && ![...WAITING_STATES, "awaiting_upstream"].includes(decided.state)) return decided;
  if (superseded) return { state: "superseded", reason: "a later version was posted" };
  if (decided) return decided;
  const tracked = patchworkState?.replaceAll("-", "_") ?? "new";
  if (tracked !== "new" && tracked !== "accepted" && isSeriesState(tracked))
    return { state: tracked, reason: "its state in Patchwork" };
  if (ending.fate === "partly_merged") return { state: "under_review", reason: "only some of its patches were taken" };
  if (rfc) return { state: "rfc", reason: "its subject says RFC" };
  if (answered) return { state: "under_review", reason: "someone other than its author has replied" };
  return { state: "new", reason: "no reviewer has answered it" };
}
