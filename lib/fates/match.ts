import { groupBy, unique } from "@/lib/collections";
import { isMadeUpId } from "@/lib/mail/message";
import { DAY_MS } from "@/lib/text/dates";
import type { Change, PostedPatch } from "./change";
import { authorKey, isSameAuthor, isSameTitle, plainTitle, revertedTitle, rewording, titleKey } from "./likeness";
import { hashKeyOf, isSameHash, type Sighting, showsTaken } from "./sighting";

/** Why a sighting is taken to be of a change, the surest first. */
export const MATCHES = {
  link: "names its mail",
  hash: "same commit",
  diff: "same diff",
  title: "same title",
  reworded: "same author, similar title",
  revert: "reverts it",
} as const;

export type Match<Seen extends Sighting = Sighting> = { sighting: Seen; by: keyof typeof MATCHES };

/** How long after its last version a patch is still looked for under a similar title. */
export const REWORDED_WITHIN_MS = 180 * DAY_MS;
/** After this long, a like title in a pull request is new work. A citation may come any time later. */
const TITLE_WITHIN_MS = 730 * DAY_MS;
/** A maintainer's own patch may reach a tree a little before it reaches the list. */
const TAKEN_BEFORE_MS = 30 * DAY_MS;

/** What else a series knows, to tell which sightings cannot be of its changes. */
export type Surroundings = {
  /** The Message-IDs of its own cover letters and patches, which cite each other by hashes that no one else has. */
  ownMail: Set<string>;
  /** The plain titles of all that its sender has posted: a sighting under one of them is no rewording. */
  sendersTitles: Set<string>;
};

/** Finds the sightings of a change among many. */
export class SightingIndex<Seen extends Sighting> {
  private readonly byKey: Map<string, { sighting: Seen }[]>;

  constructor(sightings: Seen[]) {
    const keyed = sightings.flatMap((sighting) => {
      const { about, diffHash, title } = sighting;
      const author = sighting.kind === "pull_request" && authorKey(sighting);
      const keys = [
        about && `about ${about}`,
        diffHash && `diff ${diffHash}`,
        title && `title ${titleKey(title)}`,
        author && `author ${author}`,
        hashKeyOf(sighting) && `hash ${hashKeyOf(sighting)}`,
      ];
      return keys.flatMap((key) => (key ? [{ key, sighting }] : []));
    });
    this.byKey = groupBy(keyed, ({ key }) => key);
  }

  private under(keys: string[]): Seen[] {
    return unique(unique(keys).flatMap((key) => (this.byKey.get(key) ?? []).map(({ sighting }) => sighting)));
  }

  /** Oldest first. */
  of(change: Change, around: Surroundings): Match<Seen>[] {
    const found = new Map<Seen, Match["by"]>();
    const add = (sightings: Seen[], by: Match["by"]): void => {
      for (const sighting of sightings) if (!found.has(sighting)) found.set(sighting, by);
    };
    add(this.linked(change), "link");
    add(this.withSameDiff(change), "diff");
    const titles = (): string[] => unique([...change, ...found.keys()].flatMap(({ title }) => title ?? []));
    add(this.titled(change, titles(), around), "title");
    if (![...found.keys()].some(({ kind }) => kind === "pull_request" || kind === "commit")) {
      const reworded = this.reworded(change, around);
      add(reworded, "reworded");
      add(
        this.titled(
          change,
          reworded.flatMap(({ title }) => title ?? []),
          around,
        ),
        "reworded",
      );
    }
    add(this.withSameHash([...found.keys()]), "hash");
    add(this.reverts(change, titles()), "revert");
    return [...found].map(([sighting, by]) => ({ sighting, by })).sort((a, b) => +a.sighting.at - +b.sighting.at);
  }

  /** A commit's link may also lead to the rival patch or the report that prompted it. */
  private linked(change: Change): Seen[] {
    return this.under(change.map(({ messageId }) => `about ${messageId}`)).filter(
      (sighting) =>
        !sighting.diffHash ||
        change.some(
          (patch) => isSameAuthor(patch, sighting) !== false || isSameTitle(patch.title, sighting.title ?? ""),
        ),
    );
  }

  private withSameHash(known: Seen[]): Seen[] {
    const hashes = known.flatMap(({ upstreamHash, hash }) => upstreamHash ?? hash ?? []);
    return this.under(known.map((sighting) => `hash ${hashKeyOf(sighting)}`)).filter(
      // A commit is kept once for each patch that it matched, and those rows are for those patches.
      ({ kind, about, upstreamHash, hash }) =>
        !(kind === "commit" && about) && hashes.some((one) => isSameHash(one, upstreamHash ?? hash ?? "")),
    );
  }

  /** Two people often send the same small fix, and only one of them is taken. */
  private withSameDiff(change: Change): Seen[] {
    return this.under(change.flatMap(({ diffHash }) => (diffHash ? [`diff ${diffHash}`] : []))).filter((sighting) =>
      change.some(
        (patch) =>
          isSameAuthor(patch, sighting) && !revertedTitle(sighting.title ?? "") === !revertedTitle(patch.title),
      ),
    );
  }

  private titled(change: Change, titles: string[], { ownMail }: Surroundings): Seen[] {
    const [first, last] = [change[0], change.at(-1)] as [PostedPatch, PostedPatch];
    const alike = this.under(titles.map((title) => `title ${titleKey(title)}`)).filter((sighting) =>
      titles.some((title) => isSameTitle(title, sighting.title ?? "")),
    );
    // A patch that was attached here may have copied the title of a fix that its writer had seen.
    const start = +first.postedAt - (isMadeUpId(first.messageId) ? 0 : TAKEN_BEFORE_MS);
    const isBackport = alike.some(({ kind, mailId }) => kind === "backport" && ownMail.has(mailId ?? ""));
    const hashOf = (sighting: Seen): string => sighting.upstreamHash ?? sighting.hash ?? "";
    const olderCommits = alike
      .filter((sighting) => !isBackport && +sighting.at < start && hashOf(sighting))
      .map(hashOf);
    return alike.filter((sighting) => {
      const { kind, at, about, mailId } = sighting;
      const sameAuthor = change.map((patch) => isSameAuthor(patch, sighting));
      // A commit was already compared with each patch, by its diff too.
      if (kind === "commit") return false;
      if (about && sameAuthor.every((same) => same === false)) return false;
      if (kind === "cited" && ownMail.has(mailId ?? "")) return false;
      if (hashOf(sighting) && olderCommits.some((hash) => isSameHash(hash, hashOf(sighting)))) return false;
      if (isBackport) return true;
      if (+at < (sameAuthor.includes(true) || kind === "syzbot" ? start : +first.postedAt)) return false;
      return kind === "cited" || kind === "backport" || +at <= +last.postedAt + TITLE_WITHIN_MS;
    });
  }

  private reworded(change: Change, { sendersTitles }: Surroundings): Seen[] {
    const last = change.at(-1) as PostedPatch;
    const [best] = this.under([`author ${authorKey(last)}`])
      .filter(({ at, about }) => !about && at >= last.postedAt && +at <= +last.postedAt + REWORDED_WITHIN_MS)
      .filter(({ title }) => !sendersTitles.has(plainTitle(title ?? "")))
      .map((sighting) => ({ sighting, likeness: rewording(last.title, sighting.title ?? "") }))
      .sort((a, b) => b.likeness - a.likeness || +a.sighting.at - +b.sighting.at);
    return best?.likeness ? [best.sighting] : [];
  }

  /** A revert counts once it was taken itself. */
  private reverts(change: Change, titles: string[]): Seen[] {
    return this.under(titles.map((title) => `title ${titleKey(title)}`)).filter((sighting) => {
      const reverted = plainTitle(revertedTitle(sighting.title ?? "") ?? "");
      const isLater = sighting.at > (change[0] as PostedPatch).postedAt;
      return isLater && showsTaken(sighting) && titles.some((title) => plainTitle(title) === reverted);
    });
  }
}
