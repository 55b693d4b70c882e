import { unique } from "@/lib/collections";
import type { Match } from "./match";
import { type Sighting, type Stage, showsTaken } from "./sighting";

// Where a change is now: how far towards mainline, and in which stable branches.

export const TREE_ROLES = {
  own: { label: "Own tree", stage: "applied" },
  next: { label: "linux-next", stage: "next" },
  mainline: { label: "Mainline", stage: "mainline" },
  stable: { label: "Stable", stage: "stable" },
} as const satisfies Record<string, { label: string; stage: Stage }>;

export type TreeRole = keyof typeof TREE_ROLES;

export const BRANCH_STANDINGS = {
  has: "has it",
  needs: "needs it",
  not_affected: "not affected",
  unknown: "unknown",
} as const;

export type BranchStanding = keyof typeof BRANCH_STANDINGS;

export type Placed = Sighting & { treeId: number | null };

/** `treeId` is null for a branch that only the mail speaks of. `holds` is null where its history cannot tell. */
export type StableBranch = {
  name: string;
  series: string | null;
  treeId: number | null;
  holds(cause: string): boolean | null;
};

/** One change, with the commits that it says it fixes. */
export type Tracked<Seen extends Placed> = { isMerged: boolean; matches: Match<Seen>[]; causes: string[] };

/** `count` changes are known to have reached it; `shownBy` is the first to say so. */
export type Step<Seen> = { stage: Stage; count: number; shownBy: Seen | null };

export type Whereabouts<Seen> = {
  steps: Step<Seen>[];
  branches: { name: string; treeId: number | null; standing: BranchStanding; shownBy: Seen | null }[];
};

const STEPS = ["applied", "pull_request", "next", "mainline"] as const;

/** What is in mainline was applied, but may have gone there with no pull request on this list, and without linux-next. */
function shows(stage: (typeof STEPS)[number], sighting: Sighting): boolean {
  if (stage === "applied") return true;
  if (stage === "pull_request") return sighting.kind === "pull_request" || sighting.kind === "pulled";
  return sighting.stage === stage || (stage === "mainline" && sighting.stage === "stable");
}

function takenOf<Seen extends Placed>({ isMerged, matches }: Tracked<Seen>): Seen[] {
  return isMerged
    ? matches.flatMap(({ by, sighting }) => (by !== "revert" && showsTaken(sighting) ? [sighting] : []))
    : [];
}

function isOn(branch: StableBranch, { treeId, stage, place }: Placed): boolean {
  return stage === "stable" && (treeId === null ? place === branch.series : treeId === branch.treeId);
}

function standingOn<Seen extends Placed>(branch: StableBranch, change: Tracked<Seen>): [BranchStanding, Seen?] {
  const last = change.matches.findLast(({ sighting }) => showsTaken(sighting) && isOn(branch, sighting));
  if (last && last.by !== "revert") return ["has", last.sighting];
  const held = change.causes.map((cause) => branch.holds(cause));
  if (held.includes(true)) return [change.isMerged ? "needs" : "unknown"];
  return [held.length > 0 && held.every((holds) => holds === false) ? "not_affected" : "unknown"];
}

/** Of several changes together. A branch needs them if it needs any; a patch that fixes nothing has no say. */
export function whereaboutsOf<Seen extends Placed>(
  changes: Tracked<Seen>[],
  configured: StableBranch[],
): Whereabouts<Seen> {
  const taken = changes.map(takenOf);
  const steps = STEPS.map((stage) => {
    const showing = taken.map((sightings) => sightings.filter((sighting) => shows(stage, sighting)));
    const exact = showing.flat().filter((sighting) => sighting.stage === stage);
    const count = showing.filter(
      ({ length }, index) => length > 0 || (stage === "applied" && changes[index]?.isMerged),
    ).length;
    return {
      stage,
      count,
      shownBy: exact.find(({ kind }) => kind === "commit") ?? exact[0] ?? showing.flat()[0] ?? null,
    };
  });
  const inMail = unique(taken.flat().flatMap(({ kind, place }) => (kind === "backport" && place ? place : [])))
    .filter((series) => !configured.some((branch) => branch.series === series))
    .map((series): StableBranch => ({ name: series, series, treeId: null, holds: () => null }));
  const branches = [...configured, ...inMail].map((branch) => {
    const standings = changes
      .map((change) => ({ change, found: standingOn(branch, change) }))
      .filter(({ change, found }) => change.causes.length > 0 || found[0] === "has");
    const order: BranchStanding[] = ["needs", "unknown", "has", "not_affected"];
    const [standing = "unknown", sighting] =
      order.flatMap((one) => standings.filter(({ found }) => found[0] === one))[0]?.found ?? [];
    const proposed = taken.flat().find(({ kind, place }) => kind === "backport" && place === branch.series);
    return { name: branch.name, treeId: branch.treeId, standing, shownBy: sighting ?? proposed ?? null };
  });
  return { steps, branches: branches.sort((a, b) => b.name.localeCompare(a.name, "en", { numeric: true })) };
}
