import { earliest, groupBy, isPresent, latest, unique } from "@/lib/collections";
import {
  type ClusterStatus,
  combineStandings,
  type Standing,
  standingFromDecision,
  standingFromEvidence,
} from "./cluster-status";
import { type EvidenceFact, evidenceInForce, statedSubsystems } from "./evidence";
import { evidenceLinks, type LinkableBug } from "./links";
import { partitionBugs, type Ruling, type Side } from "./partition";

export type BugFacts = LinkableBug & {
  sequence: number;
  type: string;
  impact: number;
  subsystem: string | null;
  subsystemRule: string | null;
  reportCount: number;
  hasReproducer: boolean;
  isSample: boolean;
  circleId: number | null;
  firstSeenAt: Date;
  lastSeenAt: Date;
  createdAt: Date;
};

export type DecisionFacts = {
  id: number;
  kind: string;
  actorName: string;
  reason: string | null;
  decidedAt: Date;
  status: ClusterStatus | null;
  fixHash: string | null;
  fixTitle: string | null;
  subsystems: string[];
  bugs: { bugId: number; side: number; isLead: boolean }[];
};

export type ClusterSummary = Standing & {
  id: number;
  leadBugId: number;
  title: string;
  type: string;
  impact: number;
  subsystems: string[];
  subsystemReason: string | null;
  bugCount: number;
  reportCount: number;
  hasReproducer: boolean;
  isRecurrence: boolean;
  isSample: boolean;
  circleId: number | null;
  firstSeenAt: Date;
  lastSeenAt: Date;
  arrivedAt: Date;
};

export type Membership = { id: number; clusterId: number; joinedBy: string | null };

/** A bug with its evidence in force and its decisions. */
type Member = BugFacts & { evidence: EvidenceFact[]; decisions: DecisionFacts[] };

function toRuling({ id, kind, actorName, bugs }: DecisionFacts): Ruling | undefined {
  if (kind !== "same" && kind !== "different" && kind !== "split") return undefined;
  const side = (number: number): Side | undefined => {
    const members = bugs.filter((bug) => bug.side === number);
    const leadId = (members.find((bug) => bug.isLead) ?? members[0])?.bugId;
    return leadId === undefined ? undefined : { leadId, bugIds: members.map((bug) => bug.bugId) };
  };
  const [first, second] = [side(0), side(1)];
  return first && second && { id, kind, actorName, sides: [first, second] };
}

/** A decision about an absorbed bug counts for the bug that absorbed it. */
function newestDecision(bug: Member, members: Member[], kind: string): DecisionFacts | undefined {
  return members
    .filter((member) => member.id === bug.id || member.absorbedById === bug.id)
    .flatMap((member) => member.decisions.filter((decision) => decision.kind === kind))
    .sort((a, b) => b.id - a.id)[0];
}

function standingOf(visible: Member[], members: Member[]): Standing {
  const decided = visible.map((bug) => {
    const decision = newestDecision(bug, members, "status");
    return decision?.status ? standingFromDecision({ ...decision, status: decision.status }) : undefined;
  });
  const standings = visible.map((bug, index) => decided[index] ?? standingFromEvidence(bug.evidence));
  const [byHand] = decided;
  if (!byHand) return combineStandings(standings);
  // Whoever set the status did not know of the bugs that joined since, so a fix that they bring still counts.
  const known = newestDecision(visible[0] as Member, members, "status")?.bugs.map(({ bugId }) => bugId);
  const brought = standings.filter(
    ({ status }, index) =>
      !known?.includes(visible[index]?.id ?? 0) &&
      (status === "fixed" || (status === "fix_pending" && byHand.status === "open")),
  );
  return byHand.status === "fixed" ? byHand : combineStandings([byHand, ...brought]);
}

function subsystemsOf(visible: Member[], members: Member[]): Pick<ClusterSummary, "subsystems" | "subsystemReason"> {
  const override = visible.map((bug) => newestDecision(bug, members, "subsystems")).find(isPresent);
  if (override) return { subsystems: override.subsystems, subsystemReason: `Set by ${override.actorName}` };
  const found = visible.map((bug) => {
    const stated = statedSubsystems(bug.evidence);
    if (stated) return { names: stated.subsystems, reason: `Named by ${stated.author ?? "its source"}` };
    return { names: bug.subsystem ? [bug.subsystem] : [], reason: bug.subsystemRule };
  });
  return {
    subsystems: unique(found.flatMap(({ names }) => names)),
    subsystemReason: found.find(({ names }) => names.length > 0)?.reason ?? null,
  };
}

function summarize(lead: Member, members: Member[]): ClusterSummary {
  const visible = [lead, ...members.filter((bug) => bug !== lead && bug.absorbedById === null)];
  const worst = visible.reduce((found, bug) => (bug.impact > found.impact ? bug : found));
  return {
    id: members.reduce((lowest, bug) => Math.min(lowest, bug.id), lead.id),
    leadBugId: lead.id,
    title: lead.title,
    type: worst.type,
    impact: worst.impact,
    ...standingOf(visible, members),
    ...subsystemsOf(visible, members),
    bugCount: visible.length,
    reportCount: visible.reduce((sum, bug) => sum + bug.reportCount, 0),
    hasReproducer: members.some((bug) => bug.hasReproducer),
    isRecurrence: visible.some((bug) => bug.sequence > 1),
    isSample: lead.isSample,
    circleId: lead.circleId,
    firstSeenAt: earliest(visible.map((bug) => bug.firstSeenAt)) ?? lead.firstSeenAt,
    lastSeenAt: latest(visible.map((bug) => bug.lastSeenAt)) ?? lead.lastSeenAt,
    arrivedAt: earliest(visible.map((bug) => bug.createdAt)) ?? lead.createdAt,
  };
}

/** Clusters from bugs, their evidence and the decisions in force. The order of the arguments does not matter. */
export function deriveClusters(
  bugs: BugFacts[],
  evidence: EvidenceFact[],
  decisions: DecisionFacts[],
): { clusters: ClusterSummary[]; memberships: Membership[] } {
  const oldestFirst = decisions.toSorted((a, b) => a.id - b.id);
  const evidenceOf = groupBy(evidence, (fact) => fact.bugId);
  const decisionsOf = groupBy(
    oldestFirst.flatMap((decision) => decision.bugs.map(({ bugId }) => ({ bugId, decision }))),
    (entry) => entry.bugId,
  );
  const members = bugs
    .toSorted((a, b) => +a.firstSeenAt - +b.firstSeenAt || a.title.localeCompare(b.title, "en") || a.id - b.id)
    .map((bug) => ({
      ...bug,
      evidence: evidenceInForce(evidenceOf.get(bug.id) ?? []),
      decisions: (decisionsOf.get(bug.id) ?? []).map((entry) => entry.decision),
    }));
  const byId = new Map(members.map((member) => [member.id, member]));
  const rulings = oldestFirst.map(toRuling).filter(isPresent);
  // Nothing joins invented bugs to real ones, or bugs that different people may see.
  const groups = [...groupBy(members, ({ isSample, circleId }) => `${isSample} ${circleId}`).values()].flatMap(
    (alike) => {
      const facts = alike.flatMap((member) => member.evidence);
      return partitionBugs(alike, evidenceLinks(alike, facts), rulings);
    },
  );

  const clusters: ClusterSummary[] = [];
  const memberships: Membership[] = [];
  for (const group of groups) {
    const cluster = summarize(
      byId.get(group.leadId) as Member,
      group.bugIds.map((id) => byId.get(id) as Member),
    );
    clusters.push(cluster);
    for (const id of group.bugIds)
      memberships.push({ id, clusterId: cluster.id, joinedBy: group.reasons.get(id) ?? null });
  }
  return { clusters, memberships };
}
