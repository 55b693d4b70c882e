import { earliest, latest } from "@/lib/collections";
import type { Match } from "./match";
import { bestHash, SIGHTING_KINDS, type Sighting, type Stage, showsTaken, stageRank } from "./sighting";

export const FATES = {
  merged: "Merged",
  partly_merged: "Partly merged",
  not_merged: "Not merged",
  unknown: "Unknown",
} as const;

export type Fate = keyof typeof FATES;

/** `at` is when it was first seen taken, or when it ended. */
export type Ending = { fate: Fate; reason: string; at: Date | null };

export type ChangeEnding = Ending & {
  stage: Stage;
  hash: string | null;
  /** Something names its commit or shows its code, so no later word outweighs it. */
  proven: boolean;
};

export const SILENCE: Ending = { fate: "unknown", reason: "nothing shows how it ended", at: null };

const UNTAKEN = { stage: "posted", hash: null, proven: false } as const;

export function describeSighting({ kind, place }: Pick<Sighting, "kind" | "place">): string {
  const { label } = SIGHTING_KINDS[kind];
  return place ? `${label} (${place})` : label;
}

function asReason(sighting: Sighting): string {
  const text = describeSighting(sighting);
  return text.charAt(0).toLowerCase() + text.slice(1);
}

/** Backports and citations go on after a revert, so only a new application, or the code itself, shows it back. */
function standingRevert(matches: Match[]): Sighting | undefined {
  const reverts = matches.filter(({ by }) => by === "revert").map(({ sighting }) => sighting);
  const revert = reverts.find(({ stage, kind }) => stage !== "stable" && kind !== "backport");
  const isBack = ({ by, sighting: { kind, at, stage } }: Match): boolean =>
    by !== "revert" &&
    stage !== "stable" &&
    at > (revert as Sighting).at &&
    ["applied", "pull_request", "commit", "code"].includes(kind);
  return revert && !matches.some(isBack) ? revert : undefined;
}

/** How one change ended, from its sightings, oldest first. `lastVersion` is the Message-ID of its latest patch. */
export function changeEnding(matches: Match[], lastVersion: string): ChangeEnding {
  const revert = standingRevert(matches);
  if (revert) return { fate: "not_merged", reason: "reverted", at: revert.at, ...UNTAKEN, proven: true };
  const sightings = matches.filter(({ by }) => by !== "revert").map(({ sighting }) => sighting);
  const shown = (what: string): Sighting[] => sightings.filter(({ kind }) => SIGHTING_KINDS[kind].shows === what);
  const proofs = shown("proof");
  const droppedAt = latest(shown("refusal").map(({ kind, at }) => (kind === "dropped" ? at : null)));
  const taken = sightings.filter((one) => showsTaken(one) && (proofs.length > 0 || !droppedAt || one.at > droppedAt));
  const furthest = taken.toSorted((a, b) => stageRank(b.stage) - stageRank(a.stage))[0];
  if (furthest) {
    // A tree that holds the code does not say since when.
    const at = earliest(taken.map(({ kind, at }) => (kind === "code" ? null : at)));
    const stage = furthest.stage === "stable" ? "mainline" : furthest.stage;
    const told = taken.find(({ kind }) => kind === "commit") ?? taken.find(({ kind }) => kind !== "code") ?? furthest;
    return { fate: "merged", reason: asReason(told), at, stage, hash: bestHash(taken), proven: proofs.length > 0 };
  }
  // What was said against an earlier version does not hold for the next.
  const ofLast = ({ about }: Sighting): boolean => about === lastVersion;
  const end = shown("refusal").findLast(ofLast) ?? sightings.find((one) => one.kind === "absent" && ofLast(one));
  if (!end) return { ...SILENCE, ...UNTAKEN };
  return { fate: "not_merged", reason: asReason(end), at: end.kind === "absent" ? null : end.at, ...UNTAKEN };
}

/** How several changes ended together. One that is unknown keeps the rest from being written off, unless most are. */
export function jointEnding(endings: Ending[]): Ending {
  const withFate = (fate: Fate): Ending[] => endings.filter((ending) => ending.fate === fate);
  const [merged, ended] = [withFate("merged"), withFate("not_merged")];
  const at = latest(merged.map((ending) => ending.at));
  if (merged[0] && merged.length === endings.length) return { fate: "merged", reason: merged[0].reason, at };
  if (merged[0])
    return { fate: "partly_merged", reason: `${merged.length} of ${endings.length} patches were taken`, at };
  if (!ended[0] || ended.length * 2 <= endings.length) return SILENCE;
  return { fate: "not_merged", reason: ended[0].reason, at: ended[0].at };
}
