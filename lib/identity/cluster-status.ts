import { latest } from "@/lib/collections";
import { groupByCommit, mergeMentions } from "./commit";
import { type EvidenceFact, isLandedFix } from "./evidence";

export const CLUSTER_STATUSES = ["open", "fix_pending", "fixed", "closed"] as const;
export type ClusterStatus = (typeof CLUSTER_STATUSES)[number];

export const STATUS_LABELS: Record<ClusterStatus, string> = {
  open: "Open",
  fix_pending: "Fix pending",
  fixed: "Fixed",
  closed: "Closed",
};

export type Standing = {
  status: ClusterStatus;
  statusReason: string | null;
  closedAt: Date | null;
  fixHash: string | null;
  fixTitle: string | null;
};

export type StatusDecision = {
  status: ClusterStatus;
  actorName: string;
  reason: string | null;
  decidedAt: Date;
  fixHash: string | null;
  fixTitle: string | null;
};

const OPEN: Standing = { status: "open", statusReason: null, closedAt: null, fixHash: null, fixTitle: null };

const CLOSED_REASONS: Record<string, string> = {
  invalid: "Its source closed it as invalid",
  obsolete: "Went quiet: its source closed it for lack of new crashes, with no fix known",
  duplicate: "Its source closed it as a duplicate",
};

const FIX_REASONS: Record<string, string> = {
  posted: "A fix was posted, with no proof that it merged",
  command: "A developer named the fix with #syz fix, and nothing shows yet that it merged",
  "sighted-series": "The series that names it was taken, as the mail or a tree shows",
  sighted: "The fix was taken, as the mail or a tree shows",
  merged: "The fix is a merged commit",
  dashboard: "syzbot's dashboard names the fix",
};

export function isOpen(status: ClusterStatus): boolean {
  return status === "open" || status === "fix_pending";
}

function withFix(status: ClusterStatus, fixes: EvidenceFact[]): Standing {
  const { commitHash, commitTitle } = mergeMentions(groupByCommit(fixes)[0] ?? []);
  return {
    status,
    statusReason: FIX_REASONS[fixes[0]?.basis ?? ""] ?? "Its source says that it is fixed",
    closedAt: null,
    fixHash: commitHash,
    fixTitle: commitTitle,
  };
}

/** What the sources say about one bug, from its evidence in force. */
export function standingFromEvidence(evidence: EvidenceFact[]): Standing {
  const landed = evidence.filter(isLandedFix);
  const closings = evidence.filter((fact) => fact.kind === "closed");
  const closedAsFixed = closings.filter((fact) => fact.basis === "fixed");
  if (landed.length > 0 || closedAsFixed.length > 0) {
    const closedAt = latest([...landed, ...closedAsFixed].flatMap((fact) => [fact.commitDate, fact.statedAt]));
    return { ...withFix("fixed", landed), closedAt };
  }
  if (closings[0]) {
    return {
      ...OPEN,
      status: "closed",
      statusReason: CLOSED_REASONS[closings[0].basis ?? ""] ?? null,
      closedAt: closings[0].statedAt,
    };
  }
  const posted = evidence.filter((fact) => fact.kind === "fix");
  return posted.length > 0 ? withFix("fix_pending", posted) : OPEN;
}

export function standingFromDecision(decision: StatusDecision): Standing {
  const { status, actorName, reason, decidedAt, fixHash, fixTitle } = decision;
  const statusReason = `Set by ${actorName}${reason ? `: ${reason}` : ""}`;
  return { status, statusReason, closedAt: isOpen(status) ? null : decidedAt, fixHash, fixTitle };
}

/** Bugs with one root cause share a fix; but one closed title does not close the others. Lead bug first. */
export function combineStandings(standings: Standing[]): Standing {
  for (const status of ["fixed", "fix_pending", "open", "closed"] as const) {
    const alike = standings.filter((standing) => standing.status === status);
    const best = alike.find((standing) => standing.fixHash && standing.fixTitle) ?? alike[0];
    if (best) return { ...best, closedAt: latest(alike.map((standing) => standing.closedAt)) };
  }
  return OPEN;
}
