import { groupBy } from "@/lib/collections";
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

/** Groups the mentions of each commit: by hash prefix, then by title, which survives a rebase or a backport. */
export function groupByCommit<Mention extends CommitMention>(mentions: Mention[]): Mention[][] {
  const commits = new UnionFind();
  const keyed = mentions.flatMap((mention, index) => commitKeysOf(mention).map((key) => ({ key, index, mention })));
  for (const [key, sharing] of groupBy(keyed, (entry) => entry.key)) {
    const isTitle = key.startsWith("title:");
    const hashOf = ({ mention }: (typeof keyed)[number]): string => mention.commitHash ?? "";
    // In sorted order, a hash comes right before the longer ones that start with it.
    const sorted = isTitle ? sharing : sharing.toSorted((a, b) => (hashOf(a) < hashOf(b) ? -1 : 1));
    let first = sorted[0];
    for (const entry of sorted) {
      if (first && (isTitle || hashOf(entry).startsWith(hashOf(first)))) commits.join(first.index, entry.index);
      else first = entry;
    }
  }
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
