import { groupBy, unique } from "@/lib/collections";
import { COMMIT_HASH } from "@/lib/identity/commit";
import { readTrailers } from "@/lib/series/trailers";
import { DAY_MS } from "@/lib/text/dates";
import type { PostedPatch } from "./change";
import { lineOverlap } from "./changed-lines";
import { linkedMessageIds } from "./commit-text";
import { authorKey, isSameAuthor, isSameTitle, plainTitle, revertedTitle, rewording, titleKey } from "./likeness";

export type LoggedCommit = {
  hash: string;
  at: Date;
  /** A first commit, or the edge of a shallow clone: its diff would be the whole tree. */
  isRoot: boolean;
  authorName: string;
  authorAddress: string;
  title: string;
  body: string;
};

export type SoughtPatch = PostedPatch & { paths: string[] };

/** A patch that a commit may be. `named` is by its link or title; else they only have the author in common. */
export type Lead = { patch: SoughtPatch; linked: boolean; named: boolean };

export type ReadDiff = { diffHash: string; lines: Set<string> };

export const COMMITTED_BEFORE_MS = 30 * DAY_MS;
const COMMITTED_WITHIN_MS = 365 * DAY_MS;
const SHORTEST_HASH = 7;

/** What is looked for in a tree's history: patches, and commits that something names by hash or by title. */
export class Sought {
  private readonly byId: Map<string, SoughtPatch>;
  private readonly byTitle: Map<string, SoughtPatch[]>;
  private readonly byName: Map<string, SoughtPatch[]>;
  private readonly byAddress: Map<string, SoughtPatch[]>;
  private readonly hashes: Map<string, string[]>;
  private readonly titles: Set<string>;

  constructor(patches: SoughtPatch[], mentions: string[] = []) {
    this.byId = new Map(patches.map((patch) => [patch.messageId, patch]));
    this.byTitle = groupBy(patches, ({ title }) => titleKey(title));
    this.byName = groupBy(patches.filter(authorKey), authorKey);
    this.byAddress = groupBy(patches, ({ authorAddress }) => authorAddress);
    const hashes = mentions.filter((mention) => COMMIT_HASH.test(mention));
    this.hashes = groupBy(hashes, (hash) => hash.slice(0, SHORTEST_HASH));
    this.titles = new Set(mentions.filter((mention) => !COMMIT_HASH.test(mention)).map(plainTitle));
  }

  hasHash(hash: string | null | undefined): boolean {
    const named = hash ? this.hashes.get(hash.slice(0, SHORTEST_HASH)) : undefined;
    return named?.some((one) => hash?.startsWith(one) || one.startsWith(hash ?? "")) ?? false;
  }

  /** Whether something names this commit by its title, or it reverts something that is looked for. */
  mentions({ title, body }: LoggedCommit): boolean {
    const reverted = revertedTitle(title);
    if (this.titles.size > 0 && this.titles.has(plainTitle(reverted ?? title))) return true;
    return (
      reverted !== null &&
      (this.byTitle.has(titleKey(title)) || this.hasHash(/reverts commit ([0-9a-f]+)/.exec(body)?.[1]))
    );
  }

  leadsFor(commit: LoggedCommit): Lead[] {
    if (this.byId.size === 0) return [];
    const mayLink = commit.body.includes("@") && /^(?:Link|Message-ID):/im.test(commit.body);
    const linked = mayLink ? linkedMessageIds(readTrailers(commit.body)).flatMap((id) => this.byId.get(id) ?? []) : [];
    const titled = (this.byTitle.get(titleKey(commit.title)) ?? []).filter(
      ({ title, postedAt }) => +commit.at >= +postedAt - COMMITTED_BEFORE_MS && isSameTitle(title, commit.title),
    );
    const byAuthor = [this.byName.get(authorKey(commit)), this.byAddress.get(commit.authorAddress)].flatMap((patches) =>
      (patches ?? []).filter(({ postedAt }) => isSoonAfter(commit, postedAt)),
    );
    return unique([...linked, ...titled, ...byAuthor]).map((patch) => ({
      patch,
      linked: linked.includes(patch),
      named: linked.includes(patch) || titled.includes(patch),
    }));
  }
}

function isSoonAfter({ at }: LoggedCommit, postedAt: Date): boolean {
  return +at >= +postedAt - COMMITTED_BEFORE_MS && +at <= +postedAt + COMMITTED_WITHIN_MS;
}

/** Why a commit is this patch, if it is. A diff is null when it cannot be read. */
export function commitIs(
  commit: LoggedCommit,
  diff: ReadDiff | null,
  lead: Lead,
  mailed: Set<string> | null,
): string | null {
  const { patch, linked } = lead;
  const sameAuthor = isSameAuthor(commit, patch) === true;
  const sameTitle = isSameTitle(commit.title, patch.title);
  const overlap = diff?.lines.size && mailed?.size ? lineOverlap(diff.lines, mailed) : null;
  if (Boolean(revertedTitle(commit.title)) !== Boolean(revertedTitle(patch.title)) && (overlap ?? 0) < 0.5) return null;
  // A link may also lead to a rival patch, or to the one that this commit follows up.
  const isAlike =
    sameTitle ||
    (overlap === null ? sameAuthor : overlap >= 0.3 || (sameAuthor && rewording(commit.title, patch.title) > 0));
  if (linked && isAlike) return "links to its mail";
  if (diff?.diffHash === patch.diffHash && sameAuthor) return "same diff";
  if (!sameAuthor)
    return sameTitle && (overlap ?? 0) >= 0.5 && !/^Link:/m.test(commit.body) ? "same title and changed lines" : null;
  if (sameTitle)
    return (overlap === null ? isSoonAfter(commit, patch.postedAt) : overlap > 0) ? "same author and title" : null;
  const needed = rewording(commit.title, patch.title) > 0 ? 0.4 : (mailed?.size ?? 0) >= 3 ? 0.7 : 1;
  return (overlap ?? 0) >= needed ? "same author and changed lines" : null;
}
