import { groupBy } from "@/lib/collections";
import { STATUS_LABELS, standingFromEvidence } from "./cluster-status";
import { describeCommit, groupByCommit } from "./commit";
import type { DecisionFacts } from "./derive";
import { type EvidenceFact, evidenceInForce, statedSubsystems } from "./evidence";
import { evidenceLinks, type LinkableBug } from "./links";

export type ConflictBug = LinkableBug & { clusterId: number };
export type SourcedFact = EvidenceFact & { url: string | null };

/** A source says one thing, and a decision made here says another. The decision holds. */
export type Conflict = {
  kind: "status" | "duplicate" | "subsystems";
  /** Both are whole sentences. */
  source: string;
  decision: string;
  url: string | null;
  decisionId: number;
  decidedAt: Date;
  /** The bug in another cluster that the source would join to this one. */
  otherBugId?: number;
};

/** `evidence` is in force, and `decisions` are newest first. */
type Member = ConflictBug & { evidence: SourcedFact[]; withdrawn: SourcedFact[]; decisions: DecisionFacts[] };

function against(decision: DecisionFacts, what: string): Pick<Conflict, "decision" | "decisionId" | "decidedAt"> {
  return { decision: `${decision.actorName} ${what}.`, decisionId: decision.id, decidedAt: decision.decidedAt };
}

/** A source that is silent, or that lags behind on the way to the same end, does not disagree. */
function disputedStatus(evidence: SourcedFact[], decision: DecisionFacts): [string, SourcedFact?] | undefined {
  const stated = standingFromEvidence(evidence);
  const fixes = evidence.filter((fact) => fact.kind === "fix" && fact.basis !== "posted");
  const closing = evidence.find((fact) => fact.kind === "closed");
  const isNamed = stated.status === "fix_pending" && fixes.length > 0;
  if (stated.status === "fixed" || isNamed) {
    const decided = { commitHash: decision.fixHash, commitTitle: decision.fixTitle };
    const isComparable = fixes.some(
      (fix) => (fix.commitHash && decided.commitHash) || (fix.commitTitle && decided.commitTitle),
    );
    const isOtherFix =
      isComparable && groupByCommit([decided, ...fixes]).some((group) => group.length === 1 && group[0] === decided);
    const agrees = decision.status === "fixed" || (isNamed && decision.status === "fix_pending");
    if (agrees && !isOtherFix) return undefined;
    return [fixes[0] ? `is fixed by ${describeCommit(fixes[0])}` : "is fixed", fixes[0] ?? closing];
  }
  if (stated.status === "closed" && closing) {
    const agrees = decision.status === "closed" || (decision.status === "fixed" && closing.basis !== "invalid");
    return agrees ? undefined : [`is closed as ${closing.basis}`, closing];
  }
  const reopening = evidence.find((fact) => fact.kind === "reopened" || fact.kind === "unfix");
  const isClosedHere = decision.status === "fixed" || decision.status === "closed";
  return isClosedHere && reopening?.statedAt && reopening.statedAt > decision.decidedAt
    ? ["is open again", reopening]
    : undefined;
}

function statusConflicts(bug: Member): Conflict[] {
  const decision = bug.decisions.find(({ kind }) => kind === "status");
  const [says, fact] = (decision && disputedStatus(bug.evidence, decision)) ?? [];
  if (!decision?.status || !says) return [];
  const { fixHash: commitHash, fixTitle: commitTitle } = decision;
  const fix = commitHash || commitTitle ? ` by ${describeCommit({ commitHash, commitTitle })}` : "";
  const source = `${fact?.author ?? "Its source"} says that "${bug.title}" ${says}.`;
  const what = `marked it as ${STATUS_LABELS[decision.status].toLowerCase()}${fix}`;
  return [{ kind: "status", source, url: fact?.url ?? null, ...against(decision, what) }];
}

/** Correcting a bot's guess is routine, so only a person's statement counts. */
function subsystemConflicts(bug: Member): Conflict[] {
  const decision = bug.decisions.find(({ kind }) => kind === "subsystems");
  const stated = statedSubsystems(bug.evidence);
  const names = ({ subsystems }: { subsystems: string[] }): string =>
    subsystems.toSorted().join(", ") || "no subsystem";
  if (!decision || !stated?.author || names(stated) === names(decision)) return [];
  const source = `${stated.author} put "${bug.title}" in ${names(stated)}.`;
  const url = bug.evidence.find((fact) => fact === stated)?.url ?? null;
  return [{ kind: "subsystems", source, url, ...against(decision, `put it in ${names(decision)}`) }];
}

function withdrawnDuplicates(bug: Member, members: Member[]): Conflict[] {
  const undup = bug.evidence.find(({ kind }) => kind === "undup");
  const decision = bug.decisions.find(({ kind }) => kind === "same");
  const former = members.find(
    (other) => other !== bug && bug.withdrawn.some(({ dupTitle }) => dupTitle === other.title),
  );
  if (!undup || !decision || !former || bug.evidence.some(({ kind }) => kind === "dup")) return [];
  const source = `${undup.author ?? "Its source"} says that "${bug.title}" is no duplicate of "${former.title}" after all.`;
  return [{ kind: "duplicate", source, url: undup.url, ...against(decision, "marked it as a duplicate") }];
}

/** Evidence always joins its two bugs unless a decision keeps them apart, so every link that leaves is a conflict. */
function brokenLinks(clusterId: number, bugs: Member[], decisions: DecisionFacts[]): Conflict[] {
  const byId = new Map(bugs.map((bug) => [bug.id, bug]));
  const inForce = bugs.flatMap((bug) => bug.evidence);
  return evidenceLinks(bugs, inForce).flatMap((link): Conflict[] => {
    const [from, to] = [byId.get(link.from) as Member, byId.get(link.to) as Member];
    if ((from.clusterId === clusterId) === (to.clusterId === clusterId)) return [];
    const touches = (made: DecisionFacts, end: Member): boolean =>
      made.bugs.some(({ bugId }) => byId.get(bugId)?.clusterId === end.clusterId);
    const decision = decisions.find(
      (made) => ["different", "split"].includes(made.kind) && touches(made, from) && touches(made, to),
    );
    if (!decision) return [];
    const fact = from.evidence.find(({ kind, basis }) => kind === link.basis && basis !== "posted");
    const source =
      link.basis === "dup"
        ? `${fact?.author ?? "Its source"} says that "${from.title}" is a duplicate of "${to.title}".`
        : `"${from.title}" and "${to.title}" have the same fix${fact ? `, ${describeCommit(fact)}` : ""}.`;
    const otherBugId = from.clusterId === clusterId ? to.id : from.id;
    const what = decision.kind === "split" ? "split them" : "marked them as different";
    return [{ kind: "duplicate", source, url: fact?.url ?? null, otherBugId, ...against(decision, what) }];
  });
}

/** `bugs` must hold every bug that evidence could join to the cluster. One conflict for each decision at most. */
export function findConflicts(
  clusterId: number,
  bugs: ConflictBug[],
  evidence: SourcedFact[],
  decisions: DecisionFacts[],
): Conflict[] {
  const evidenceOf = groupBy(evidence, (fact) => fact.bugId);
  const newestFirst = decisions.toSorted((a, b) => b.id - a.id);
  const all = bugs.map((bug): Member => {
    const facts = evidenceOf.get(bug.id) ?? [];
    const inForce = evidenceInForce(facts);
    const own = newestFirst.filter((decision) => decision.bugs.some(({ bugId }) => bugId === bug.id));
    return { ...bug, evidence: inForce, withdrawn: facts.filter((fact) => !inForce.includes(fact)), decisions: own };
  });
  const members = all.filter((bug) => bug.clusterId === clusterId);
  const conflicts = [
    ...brokenLinks(clusterId, all, newestFirst),
    ...members.flatMap((bug) => [
      ...statusConflicts(bug),
      ...subsystemConflicts(bug),
      ...withdrawnDuplicates(bug, members),
    ]),
  ];
  return [...groupBy(conflicts, (conflict) => conflict.decisionId).values()].flatMap((alike) => alike.slice(0, 1));
}
