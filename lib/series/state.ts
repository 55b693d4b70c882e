import { isAccepted } from "./patchwork";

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
  applied: "wholly" | "partly" | null;
  patchworkState: string | null;
  superseded: boolean;
  answered: boolean;
  rfc: boolean;
};

function isSeriesState(text: string): text is SeriesState {
  return Object.hasOwn(SERIES_STATES, text);
}

/** A decision made here outranks the mail, unless all it said was that the work is still under way. */
export function postingState(evidence: StateEvidence): { state: SeriesState; reason: string } {
  const { outcome, applied, patchworkState, superseded, answered, rfc } = evidence;
  const decided = outcome && { state: outcome, reason: "recorded in a review" };
  if (decided && ![...WAITING_STATES, "awaiting_upstream"].includes(decided.state)) return decided;
  if (applied === "wholly") return { state: "accepted", reason: "a reply says that it was applied" };
  if (isAccepted(patchworkState ?? "")) return { state: "accepted", reason: "its state in Patchwork" };
  if (superseded) return { state: "superseded", reason: "a later version was posted" };
  if (decided) return decided;
  const tracked = patchworkState?.replaceAll("-", "_") ?? "new";
  if (tracked !== "new" && isSeriesState(tracked)) return { state: tracked, reason: "its state in Patchwork" };
  if (applied === "partly") return { state: "under_review", reason: "only some of its patches were applied" };
  if (rfc) return { state: "rfc", reason: "its subject says RFC" };
  if (answered) return { state: "under_review", reason: "someone other than its author has replied" };
  return { state: "new", reason: "no reviewer has answered it" };
}

type Version = { state: SeriesState; superseded: boolean; postedAt: Date; appliedAt: Date | null };

/** The latest version's, unless a maintainer went back and took an earlier one, or took one of several backports. */
export function seriesState(versions: Version[]): SeriesState {
  const latest = versions.at(-1);
  if (!latest) return "new";
  const stands = ({ state, superseded, appliedAt }: Version): boolean =>
    state === "accepted" && (!superseded || (appliedAt !== null && appliedAt >= latest.postedAt));
  return versions.some(stands) ? "accepted" : latest.state;
}
