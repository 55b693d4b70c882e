import { groupBy } from "@/lib/collections";
import { SERIES_STATES, type SeriesState, TURNED_DOWN_STATES } from "@/lib/series/state";
import type { VersionFacts } from "@/lib/series/version-evidence";
import { changesOf, type PostedPatch } from "./change";
import { type ChangeEnding, changeEnding, type Ending, type Fate, jointEnding, SILENCE } from "./fate";
import { type Match, SightingIndex } from "./match";
import { type Sighting, showsTaken } from "./sighting";

export const POSTING_KINDS = { patches: "Patches", pull_request: "Pull request", backport: "Backport" } as const;

export type PostingKind = keyof typeof POSTING_KINDS;

export type Version<Patch extends PostedPatch = PostedPatch> = {
  rootMessageId: string;
  kind: PostingKind;
  sender: string;
  postedAt: Date;
  superseded: boolean;
  /** Never empty; see `PostedPatch`. */
  patches: Patch[];
  /** The latest review recorded here. */
  review: { outcome: SeriesState; at: Date } | null;
  /** A person's latest word on how the series ended, given while this was its last version. */
  overruled: { fate: Fate; actorName: string; at: Date } | null;
};

export type PatchFate<Patch, Seen extends Sighting> = ChangeEnding & { patch: Patch; matches: Match<Seen>[] };

export type VersionFate<Patch, Seen extends Sighting> = Ending & {
  /** This very version was taken, and not only a later form of its patches. */
  wasTaken: boolean;
  patches: PatchFate<Patch, Seen>[];
};

export type SeriesFate<Patch, Seen extends Sighting> = Ending & { versions: VersionFate<Patch, Seen>[] };

/** The outcomes that take back an earlier "Applied". */
const TAKING_BACK: SeriesState[] = [...TURNED_DOWN_STATES, "changes_requested"];

/** A person's overruling goes first. Then a commit, and else whatever happened last. */
function withDecisions(ending: ChangeEnding, matches: Match[], { review, overruled }: Version): ChangeEnding {
  const untaken = { stage: "posted", hash: null, proven: false } as const;
  const taken = ending.fate === "merged" ? ending : ({ ...untaken, stage: "applied" } as const);
  if (overruled && overruled.fate !== "partly_merged") {
    const said = { fate: overruled.fate, reason: `set by ${overruled.actorName}`, at: overruled.at };
    return overruled.fate === "merged" ? { ...taken, ...said, at: ending.at ?? said.at } : { ...untaken, ...said };
  }
  if (!review || ending.proven) return ending;
  const reason = `recorded in a review as “${SERIES_STATES[review.outcome]}”`;
  const isLast = !matches.some(({ sighting }) => showsTaken(sighting) && sighting.at > review.at);
  if (review.outcome === "accepted" && ending.fate !== "merged")
    return { ...taken, fate: "merged", reason, at: review.at };
  if (!isLast || !TAKING_BACK.includes(review.outcome)) return ending;
  if (review.outcome !== "changes_requested") return { ...untaken, fate: "not_merged", reason, at: review.at };
  return ending.fate === "merged" ? { ...untaken, ...SILENCE, reason } : ending;
}

function versionFate<Patch extends PostedPatch, Seen extends Sighting>(
  version: Version<Patch>,
  patches: PatchFate<Patch, Seen>[],
): VersionFate<Patch, Seen> {
  const sightings = patches.flatMap(({ matches }) => matches.map(({ sighting }) => sighting));
  const own = new Set(version.patches.map(({ messageId }) => messageId));
  const joint = jointEnding(patches);
  const some = sightings.find(({ kind }) => kind === "applied_some");
  const isPartly = some && (joint.fate === "unknown" || joint.fate === "not_merged") && !version.overruled;
  const ending: Ending = isPartly
    ? { fate: "partly_merged", reason: "a reply applies some of its patches", at: some.at }
    : joint;
  const isNamed = sightings.some((one) => one.kind !== "code" && showsTaken(one) && own.has(one.about ?? ""));
  return {
    ...ending,
    patches,
    wasTaken: ending.fate === "merged" && (!version.superseded || isNamed || version.review?.outcome === "accepted"),
  };
}

/** A pull request is no evidence of its own success: its fate is whether it was pulled. */
function isOwnRequest(versions: Version[], ownMail: Set<string>, { sighting }: Match): boolean {
  return versions[0]?.kind === "pull_request" && sighting.kind === "pull_request" && ownMail.has(sighting.mailId ?? "");
}

function seriesEnding<Patch extends PostedPatch, Seen extends Sighting>(
  versions: Version[],
  fates: VersionFate<Patch, Seen>[],
): Ending {
  const [last, lastFate] = [versions.at(-1) as Version, fates.at(-1) as Ending];
  if (last.overruled)
    return {
      fate: last.overruled.fate,
      reason: `set by ${last.overruled.actorName}`,
      at: lastFate.at ?? last.overruled.at,
    };
  // A maintainer may go back and take an earlier version, or take one of several backports.
  const whole = fates.findLast(
    ({ fate, at }, index) =>
      fate === "merged" && (!versions[index]?.superseded || (at !== null && at >= last.postedAt)),
  );
  if (whole) return whole;
  const inPart = fates.findLast(({ fate }) => fate === "merged" || fate === "partly_merged");
  if (!inPart || inPart === lastFate) return lastFate;
  return { fate: "partly_merged", reason: "patches of an earlier version were taken", at: inPart.at };
}

/** The plain titles in these postings, which must be of the kind "patches". */
export function titlesBySender(postings: VersionFacts[]): Map<string, Set<string>> {
  const titlesOf = ({ title, patchTitles }: VersionFacts): string[] => (patchTitles.length > 0 ? patchTitles : [title]);
  const bySender = [...groupBy(postings, ({ author }) => author.address)];
  return new Map(bySender.map(([sender, sent]) => [sender, new Set(sent.flatMap(titlesOf))]));
}

/**
 * The one derivation of how work ended. Give each series' versions oldest first, every sighting that may be of them, and
 * all the `titles` of their senders. The order of the series and of the sightings does not matter.
 */
export function deriveFates<Patch extends PostedPatch, Seen extends Sighting>(
  allSeries: Version<Patch>[][],
  sightings: Seen[],
  titles: Map<string, Set<string>>,
): SeriesFate<Patch, Seen>[] {
  const index = new SightingIndex(
    sightings.toSorted((a, b) => +a.at - +b.at || `${a.kind} ${a.title}`.localeCompare(`${b.kind} ${b.title}`, "en")),
  );
  return allSeries.map((versions) => {
    const ownMail = new Set(
      versions.flatMap(({ rootMessageId, patches }) => [rootMessageId, ...patches.map(({ messageId }) => messageId)]),
    );
    const around = { ownMail, sendersTitles: titles.get(versions.at(-1)?.sender ?? "") ?? new Set<string>() };
    const versionOf = new Map(versions.flatMap((version) => version.patches.map((patch) => [patch, version] as const)));
    const ofPatch = new Map<Patch, PatchFate<Patch, Seen>>();
    for (const change of changesOf(versions.map(({ patches }) => patches))) {
      const matches = index.of(change, around).filter((match) => !isOwnRequest(versions, ownMail, match));
      const last = change.at(-1) as Patch;
      const decided = versionOf.get(last) as Version;
      const accepted = change
        .map((patch) => versionOf.get(patch)?.review)
        .findLast((review) => review?.outcome === "accepted");
      const ending = withDecisions(changeEnding(matches, last.messageId), matches, {
        ...decided,
        review: decided.review ?? accepted ?? null,
      });
      for (const patch of change) ofPatch.set(patch, { ...ending, patch, matches });
    }
    const fates = versions.map((version) =>
      versionFate(
        version,
        version.patches.map((patch) => ofPatch.get(patch) as PatchFate<Patch, Seen>),
      ),
    );
    const { fate, reason, at } = seriesEnding(versions, fates);
    return { fate, reason, at, versions: fates };
  });
}
