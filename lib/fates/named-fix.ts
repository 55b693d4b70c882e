import type { CommitMention } from "@/lib/identity/commit";
import { type ChangeEnding, changeEnding } from "./fate";
import { plainTitle, revertedTitle, shorterTitles } from "./likeness";
import type { Match } from "./match";
import { isSameHash, type Sighting, showsTaken } from "./sighting";

export function hasHash({ hash, upstreamHash }: Sighting, wanted: string): boolean {
  return [hash, upstreamHash].some((one) => one && isSameHash(one, wanted));
}

/**
 * The sightings of a commit that is only named, with no patch to compare, oldest first. A title counts only from
 * `since` on, and not for a commit that is known to be another.
 */
export function sightingsOfNamed<Seen extends Sighting>(
  { commitHash, commitTitle }: CommitMention,
  since: Date,
  all: Seen[],
): Match<Seen>[] {
  const byHash = all.filter((sighting) => commitHash && hasHash(sighting, commitHash) && showsTaken(sighting));
  const titles = new Set(
    [commitTitle, ...byHash.map(({ title }) => title)].flatMap((title) => (title ? plainTitle(title) : [])),
  );
  const isNamed = (title: string): boolean => shorterTitles(title).some((one) => titles.has(plainTitle(one)));
  const isAnother = ({ upstreamHash, hash, kind, stage }: Seen): boolean =>
    Boolean(
      commitHash && (upstreamHash || (hash && (kind === "syzbot" || (kind === "commit" && stage === "mainline")))),
    );
  return all
    .flatMap((sighting): Match<Seen>[] => {
      if (byHash.includes(sighting)) return [{ sighting, by: "hash" }];
      if (!sighting.title || !showsTaken(sighting) || sighting.at < since) return [];
      if (isNamed(revertedTitle(sighting.title) ?? "")) return [{ sighting, by: "revert" }];
      return isNamed(sighting.title) && !isAnother(sighting) ? [{ sighting, by: "title" }] : [];
    })
    .sort((a, b) => +a.sighting.at - +b.sighting.at);
}

export function namedEnding(mention: CommitMention, since: Date, all: Sighting[]): ChangeEnding {
  return changeEnding(sightingsOfNamed(mention, since, all), "");
}
