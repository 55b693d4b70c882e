/** How far a change has come, in order. */
export const STAGES = {
  posted: "Posted",
  applied: "Applied",
  pull_request: "Pull request",
  next: "linux-next",
  mainline: "Mainline",
  stable: "Stable",
} as const;

export type Stage = keyof typeof STAGES;

/**
 * What each kind of evidence shows. A `word` that a patch was taken can be taken back by a later word; `proof` names a
 * commit, and only a revert undoes it.
 */
export const SIGHTING_KINDS = {
  commit: { shows: "proof", label: "Commit" },
  backport: { shows: "proof", label: "Backport" },
  pulled: { shows: "proof", label: "Pulled" },
  pull_request: { shows: "proof", label: "In a pull request" },
  syzbot: { shows: "proof", label: "Named as the fix by syzbot" },
  cited: { shows: "proof", label: "Cited as a commit" },
  code: { shows: "proof", label: "Its code is in the tree" },
  applied: { shows: "word", label: "Applied" },
  forwarded: { shows: "word", label: "Sent on by a maintainer" },
  patchwork: { shows: "word", label: "Accepted in Patchwork" },
  applied_some: { shows: "nothing", label: "Some patches applied" },
  repost: { shows: "nothing", label: "Posted again by someone else" },
  dropped: { shows: "refusal", label: "Dropped" },
  withdrawn: { shows: "refusal", label: "Withdrawn by its author" },
  turned_down: { shows: "refusal", label: "Turned down" },
  absent: { shows: "nothing", label: "Not in the tree" },
} as const;

export type SightingKind = keyof typeof SIGHTING_KINDS;

/** What one mail or commit says about one change. Plain JSON; it names the change in whatever ways it can. */
export type Claim = {
  kind: SightingKind;
  stage: Stage;
  /** The Message-ID of the patch, or of a cover letter that stands for patches which are not here. */
  about?: string | null;
  title?: string | null;
  authorName?: string | null;
  authorAddress?: string | null;
  diffHash?: string | null;
  hash?: string | null;
  /** The mainline commit that a backport copies. */
  upstreamHash?: string | null;
  /** A tree, or a stable series such as "6.1". */
  place?: string | null;
  /** The words that say so. */
  quote?: string | null;
};

/** Evidence that a change got somewhere. `mailId` is the Message-ID of the mail that holds it. */
export type Sighting = Claim & { at: Date; mailId: string | null };

export function showsTaken({ kind }: Pick<Claim, "kind">): boolean {
  return SIGHTING_KINDS[kind].shows === "proof" || SIGHTING_KINDS[kind].shows === "word";
}

export function stageRank(stage: Stage): number {
  return Object.keys(STAGES).indexOf(stage);
}

/** The hash to quote for a change: mainline's if it is known, since other trees are rebased. */
export function bestHash(sightings: (Claim & { at: Date })[]): string | null {
  const trust = ({ kind, stage, upstreamHash }: Claim): number =>
    (upstreamHash || (stage === "mainline" && kind !== "cited") ? 10 : 0) + (stage === "stable" ? 0 : stageRank(stage));
  const best = sightings
    .filter((sighting) => showsTaken(sighting) && (sighting.upstreamHash ?? sighting.hash))
    .sort((a, b) => trust(b) - trust(a) || +b.at - +a.at)[0];
  return best?.upstreamHash ?? best?.hash ?? null;
}

/** The same for a commit, its shortened hashes and its backports. */
export function hashKeyOf({ hash, upstreamHash }: Pick<Claim, "hash" | "upstreamHash">): string | null {
  return (upstreamHash ?? hash)?.slice(0, 7) ?? null;
}

export function isSameHash(a: string, b: string): boolean {
  return a.startsWith(b) || b.startsWith(a);
}
