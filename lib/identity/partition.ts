import { groupBy } from "@/lib/collections";
import type { Link, LinkableBug } from "./links";
import { UnionFind } from "./union-find";

/** The bugs that a person saw as one cluster, and the one whose title stood for it. */
export type Side = { leadId: number; bugIds: number[] };

/** A decision in force. For "same", the second side is the duplicate. */
export type Ruling = { id: number; kind: "same" | "different" | "split"; actorName: string; sides: [Side, Side] };

export type Group = { bugIds: number[]; leadId: number; reasons: Map<number, string> };

/** Joins bugs unless that would bring together two sides that a ruling keeps apart. */
class ConstrainedSets extends UnionFind {
  private readonly apart: [number[], number[]][] = [];

  /** A newer ruling that has already joined the sides overrules this one. */
  keepApart(a: number[], b: number[]): void {
    const rootsA = new Set(a.map((id) => this.find(id)));
    if (!b.some((id) => rootsA.has(this.find(id)))) this.apart.push([a, b]);
  }

  tryJoin(a: number, b: number): void {
    if (this.together(a, b)) return;
    const holds = (side: number[], id: number): boolean => side.some((member) => this.together(member, id));
    const barred = this.apart.some(([x, y]) => (holds(x, a) && holds(y, b)) || (holds(x, b) && holds(y, a)));
    if (!barred) this.join(a, b);
  }
}

function withAbsorbed<Sets extends UnionFind>(sets: Sets, bugs: LinkableBug[]): Sets {
  for (const bug of bugs) if (bug.absorbedById !== null) sets.join(bug.id, bug.absorbedById);
  return sets;
}

/** Sets that everything but the rulings that separate would join; `before` sees them ahead of each ruling. */
function connect(
  bugs: LinkableBug[],
  links: Link[],
  rulings: Ruling[],
  before?: (ruling: Ruling, sets: UnionFind) => void,
): UnionFind {
  const sets = withAbsorbed(new UnionFind(), bugs);
  for (const link of links) sets.join(link.from, link.to);
  for (const ruling of rulings) {
    before?.(ruling, sets);
    if (ruling.kind === "same") sets.join(ruling.sides[0].leadId, ruling.sides[1].leadId);
  }
  return sets;
}

/** Newest ruling first, then the evidence: whatever is applied earlier cannot be broken by what follows. */
function resolve(bugs: LinkableBug[], links: Link[], rulings: Ruling[]): UnionFind {
  const present = new Set(bugs.map((bug) => bug.id));
  const membersOf = (side: Side): number[] => side.bugIds.filter((id) => present.has(id));
  // A ruling keeps each of its sides whole, but only as far as something older still connects that side.
  // So taking B out of the chain A-B-C leaves A with C, and undoing an older merge still takes effect.
  const heldBy = new Map<Ruling, number[][]>();
  connect(bugs, links, rulings, (ruling, older) => {
    heldBy.set(
      ruling,
      ruling.sides.flatMap((side) => older.group(membersOf(side), (id) => id)),
    );
  });
  const sets = withAbsorbed(new ConstrainedSets(), bugs);
  for (const ruling of rulings.toReversed()) {
    const [first, second] = ruling.sides;
    if (ruling.kind === "same") sets.tryJoin(first.leadId, second.leadId);
    else sets.keepApart(membersOf(first), membersOf(second));
    for (const held of heldBy.get(ruling) ?? []) {
      for (const [index, id] of held.entries()) for (const other of held.slice(0, index)) sets.tryJoin(id, other);
    }
  }
  for (const link of links) sets.tryJoin(link.from, link.to);
  return sets;
}

function describeGroup(bugs: LinkableBug[], allLinks: Link[], rulings: Ruling[]): Group {
  const members = new Map(bugs.map((bug) => [bug.id, bug]));
  const shown = (id: number): number => {
    const absorber = members.get(id)?.absorbedById;
    return absorber ? shown(absorber) : id;
  };
  const links = allLinks.filter((link) => members.has(link.from) && members.has(link.to));
  const merges = rulings.filter(
    ({ kind, sides }) => kind === "same" && sides.every((side) => members.has(side.leadId)),
  );
  const duplicates = new Set(links.filter((link) => link.basis === "dup").map((link) => shown(link.from)));
  const visible = bugs.filter((bug) => bug.absorbedById === null).map((bug) => bug.id);
  const chosen = merges.at(-1)?.sides[0].leadId ?? visible.find((id) => !duplicates.has(id)) ?? visible[0];

  // Weakest first, so that the strongest reason is the one left.
  const reasons = new Map<number, string>();
  if (visible.length > 1) for (const id of visible) reasons.set(id, "Joined through another bug of this cluster");
  for (const link of links.toReversed()) {
    reasons.set(link.from, link.reason);
    if (link.basis === "fix" && !duplicates.has(link.to)) reasons.set(link.to, link.reason);
  }
  for (const { sides, actorName } of merges)
    reasons.set(shown(sides[1].leadId), `${actorName} marked it as a duplicate`);
  return { bugIds: [...members.keys()], leadId: shown(chosen as number), reasons };
}

/**
 * Derives clusters. `bugs` must hold everything that their links and "same" rulings reach, oldest first.
 * `rulings` are oldest first. The result depends on nothing else, which is what makes undo exact.
 */
export function partitionBugs(bugs: LinkableBug[], links: Link[], rulings: Ruling[]): Group[] {
  const connected = connect(bugs, links, rulings);
  const linksOf = groupBy(links, (link) => connected.find(link.from));
  const rulingsOf = groupBy(
    rulings.flatMap((ruling) => {
      const roots = new Set(ruling.sides.flatMap((side) => side.bugIds).map((id) => connected.find(id)));
      return [...roots].map((root) => ({ root, ruling }));
    }),
    (entry) => entry.root,
  );
  // Each connected part is solved alone, so its result is the same whichever other bugs were loaded with it.
  return [...groupBy(bugs, (bug) => connected.find(bug.id))].flatMap(([root, part]) => {
    const partLinks = linksOf.get(root) ?? [];
    const partRulings = (rulingsOf.get(root) ?? []).map((entry) => entry.ruling);
    const groups = resolve(part, partLinks, partRulings).group(part, (bug) => bug.id);
    return groups.map((group) => describeGroup(group, partLinks, partRulings));
  });
}
