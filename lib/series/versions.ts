import type { PrimaryAddress } from "./posting";
import { JOIN_REASONS, type JoinReason, joinKeys, joinReason, type VersionFacts } from "./version-evidence";

/** "join" puts a posting with the others. "part" takes it away from them, and leaves them together. */
export type VersionDecision = { kind: "join" | "part"; posting: string; others: string[] };

/** A series' postings, oldest first, each with why it belongs to the earlier ones. */
export type JoinedSeries = { facts: VersionFacts; reason: JoinReason | null }[];

type Edge = { earlier: VersionFacts; later: VersionFacts; reason: JoinReason };
type Group = { members: string[]; barred: Set<string> };

/** How many of the earlier postings that share a key are compared with each one; it keeps the work linear. */
const LOOK_BACK = 300;
const STRENGTH = Object.keys(JOIN_REASONS);

function oldestFirst(a: VersionFacts, b: VersionFacts): number {
  return (a.sentAt ?? 0) - (b.sentAt ?? 0) || a.version - b.version || Number(a.id > b.id) - Number(a.id < b.id);
}

function strongestFirst(a: Edge, b: Edge): number {
  return STRENGTH.indexOf(a.reason) - STRENGTH.indexOf(b.reason) || oldestFirst(b.earlier, a.earlier);
}

/** Every change-id and link counts, but only the nearest equal title: more would chain unrelated work together. */
function automaticEdges(postings: VersionFacts[], primary: PrimaryAddress): Edge[] {
  const byKey = new Map<string, VersionFacts[]>();
  return postings.flatMap((later) => {
    const earlierOnes = new Set<VersionFacts>();
    for (const key of joinKeys(later)) {
      const sharing = byKey.get(key) ?? [];
      for (const earlier of sharing.slice(-LOOK_BACK)) earlierOnes.add(earlier);
      sharing.push(later);
      byKey.set(key, sharing);
    }
    const edges = [...earlierOnes]
      .flatMap((earlier) => {
        const reason = joinReason(earlier, later, primary);
        return reason ? [{ earlier, later, reason }] : [];
      })
      .sort(strongestFirst);
    return edges.slice(0, edges.filter(({ reason }) => reason === "change_id" || reason === "link").length + 1);
  });
}

class Groups {
  private readonly groups = new Map<string, Group>();

  of(id: string): Group {
    const group = this.groups.get(id) ?? { members: [id], barred: new Set<string>() };
    this.groups.set(id, group);
    return group;
  }

  bar(a: string, b: string): void {
    this.of(a).barred.add(b);
    this.of(b).barred.add(a);
  }

  /** False if a person has parted them. */
  join(a: string, b: string): boolean {
    const [kept, absorbed] = [this.of(a), this.of(b)];
    if (kept === absorbed) return true;
    if (absorbed.members.some((id) => kept.barred.has(id))) return false;
    for (const id of absorbed.barred) kept.barred.add(id);
    for (const id of absorbed.members) {
      kept.members.push(id);
      this.groups.set(id, kept);
    }
    return true;
  }
}

/**
 * Sorts postings into series. Give the decisions oldest first: a later one beats an earlier one, and all beat the
 * evidence. The order of the postings does not matter.
 */
export function joinVersions(
  postings: VersionFacts[],
  decisions: VersionDecision[] = [],
  primary: PrimaryAddress = (address) => address,
): JoinedSeries[] {
  const sorted = postings.toSorted(oldestFirst);
  const groups = new Groups();
  for (const { kind, posting, others } of decisions.toReversed()) {
    for (const other of others) {
      if (kind === "part") groups.bar(posting, other);
      groups.join(kind === "join" ? posting : (others[0] ?? other), other);
    }
  }
  const reasons = new Map<VersionFacts, JoinReason>();
  for (const { earlier, later, reason } of automaticEdges(sorted, primary).sort(strongestFirst)) {
    if (groups.join(earlier.id, later.id) && !reasons.has(later)) reasons.set(later, reason);
  }
  const decided = new Set(decisions.flatMap(({ posting, others }) => [posting, ...others]));
  const series = new Map<Group, JoinedSeries>();
  for (const facts of sorted) {
    const versions = series.get(groups.of(facts.id)) ?? [];
    const byPerson = versions.length > 0 && decided.has(facts.id);
    versions.push({ facts, reason: reasons.get(facts) ?? (byPerson ? "person" : null) });
    series.set(groups.of(facts.id), versions);
  }
  return [...series.values()];
}

/** The posting that replaced this one. Backports to different kernels stand side by side. */
export function supersededBy(facts: VersionFacts, series: JoinedSeries): VersionFacts | null {
  const later = series.slice(series.findIndex((version) => version.facts.id === facts.id) + 1);
  return later.find((version) => version.facts.kernels === facts.kernels)?.facts ?? null;
}
