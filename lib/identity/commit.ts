import { groupBy } from "@/lib/collections";
import { DAY_MS } from "@/lib/text/dates";
import { cleanTitle } from "./title";
import { UnionFind } from "./union-find";

export type CommitMention = { commitHash: string | null; commitTitle: string | null };

export const COMMIT_HASH = /^[0-9a-f]{7,64}$/;

const SHORTEST_HASH = 7;

export const hashKey = (hash: string): string => `hash:${hash.slice(0, SHORTEST_HASH).toLowerCase()}`;

export const commitTitleKey = (title: string): string => `title:${cleanTitle(title).toLowerCase()}`;

/** Index keys. Two mentions of one commit share a key, though a shared hash key is not yet proof. */
export function commitKeysOf({ commitHash, commitTitle }: CommitMention): string[] {
  return [...(commitHash ? [hashKey(commitHash)] : []), ...(commitTitle ? [commitTitleKey(commitTitle)] : [])];
}

type Placed = CommitMention & { bugId?: number; commitDate?: Date | null; statedAt?: Date | null };

/** A title is used again when a bug comes back; the mentions of one commit are closer together than this. */
const ONE_COMMIT_WITHIN_MS = 365 * DAY_MS;

/** A rebase or a backport keeps the author's date, and the fixes that one bug lists under one title are one change. */
function isSameChange(a: Placed, b: Placed): boolean {
  return (a.bugId !== undefined && a.bugId === b.bugId) || (!!a.commitDate && +a.commitDate === +(b.commitDate ?? 0));
}

function timeApart(a: Placed, b: Placed): number | null {
  const [ours, theirs] = [a.commitDate ?? a.statedAt, b.commitDate ?? b.statedAt];
  return isSameChange(a, b) ? 0 : ours && theirs ? Math.abs(+ours - +theirs) : null;
}

type Entry = { index: number; mention: Placed };

function joinByHash(commits: UnionFind, sharing: Entry[]): void {
  const hashOf = ({ mention }: Entry): string => mention.commitHash ?? "";
  // In sorted order, a hash comes right before the longer ones that start with it.
  const sorted = sharing.toSorted((a, b) => (hashOf(a) < hashOf(b) ? -1 : 1));
  let first = sorted[0];
  for (const entry of sorted) {
    if (first && hashOf(entry).startsWith(hashOf(first))) commits.join(first.index, entry.index);
    else first = entry;
  }
}

/** A mention with no hash goes to the nearest commit of its title, or to the only one if there are no dates. */
function joinByTitle(commits: UnionFind, sharing: Entry[]): void {
  const hashed = sharing.filter(({ mention }) => mention.commitHash);
  for (const [position, a] of hashed.entries()) {
    for (const b of hashed.slice(0, position)) if (isSameChange(a.mention, b.mention)) commits.join(a.index, b.index);
  }
  const isOneCommit = new Set(hashed.map(({ index }) => commits.find(index))).size === 1;
  let unplaced: Entry | undefined;
  for (const entry of sharing.filter(({ mention }) => !mention.commitHash)) {
    const [nearest] = hashed
      .map((other) => ({
        other,
        apart: timeApart(entry.mention, other.mention) ?? (isOneCommit ? ONE_COMMIT_WITHIN_MS : Infinity),
      }))
      .filter(({ apart }) => apart <= ONE_COMMIT_WITHIN_MS)
      .sort((a, b) => a.apart - b.apart);
    if (!nearest) unplaced ??= entry;
    commits.join((nearest?.other ?? (unplaced as Entry)).index, entry.index);
  }
}

/** Groups the mentions of each change. Two different hashes need more in common than a title. */
export function groupByCommit<Mention extends Placed>(mentions: Mention[]): Mention[][] {
  const commits = new UnionFind();
  const keyed = mentions.flatMap((mention, index) => commitKeysOf(mention).map((key) => ({ key, index, mention })));
  const byKey = [...groupBy(keyed, (entry) => entry.key)];
  for (const [key, sharing] of byKey) if (key.startsWith("hash:")) joinByHash(commits, sharing);
  for (const [key, sharing] of byKey) if (key.startsWith("title:")) joinByTitle(commits, sharing);
  return commits.group(mentions, (_, index) => index);
}

/** The fullest hash and a title from several mentions of one commit. */
export function mergeMentions(mentions: CommitMention[]): CommitMention {
  const fullest = (values: (string | null)[]): string | null =>
    values.filter((value) => value !== null).sort((a, b) => b.length - a.length || (a < b ? -1 : 1))[0] ?? null;
  return {
    commitHash: fullest(mentions.map((mention) => mention.commitHash)),
    commitTitle: fullest(mentions.map((mention) => mention.commitTitle)),
  };
}

/** As kernel developers write it: 1a2b3c4d5e6f ("net: fix a leak"). */
export function describeCommit({ commitHash, commitTitle }: CommitMention): string {
  if (!commitHash) return `"${commitTitle}"`;
  return commitTitle ? `${commitHash.slice(0, 12)} ("${commitTitle}")` : commitHash.slice(0, 12);
}
