import { groupBy } from "@/lib/collections";
import { UnionFind } from "@/lib/identity/union-find";
import { plainTitle, rewording } from "./likeness";

/** A patch as fates see it. A posting with no patch here has one of these for its cover letter. */
export type PostedPatch = {
  messageId: string;
  number: number;
  title: string;
  authorName: string;
  authorAddress: string;
  diffHash: string | null;
  postedAt: Date;
};

/** One logical patch in all the versions of a series, oldest first. */
export type Change<Patch extends PostedPatch = PostedPatch> = Patch[];

/** Follows each patch through a series' versions, by its title or its diff. Give the versions oldest first. */
export function changesOf<Patch extends PostedPatch>(versions: Patch[][]): Change<Patch>[] {
  const all = versions.flat();
  const place = new Map(all.map((patch, index) => [patch, index]));
  const changes = new UnionFind();
  const join = (a: Patch, b: Patch): void => void changes.join(place.get(a) as number, place.get(b) as number);
  const seen = new Map<string, Patch>();
  for (const [index, patches] of versions.entries()) {
    const byTitle = groupBy(patches, ({ title }) => plainTitle(title));
    // A title that two patches of one posting share tells neither.
    const keysOf = ({ title, diffHash }: Patch): string[] => [
      ...(byTitle.get(plainTitle(title))?.length === 1 ? [`title ${plainTitle(title)}`] : []),
      ...(diffHash ? [`diff ${diffHash}`] : []),
    ];
    const earlier = patches.map((patch) => keysOf(patch).flatMap((key) => seen.get(key) ?? [])[0]);
    const previous = versions[index - 1] ?? [];
    const left = previous.filter((patch) => !earlier.includes(patch));
    for (const [position, patch] of patches.entries()) {
      const isOnly = patches.length === 1 && previous.length === 1 && patch.number === previous[0]?.number;
      const former = earlier[position] ?? left.find(({ title }) => isOnly || rewording(title, patch.title) > 0);
      if (!former) continue;
      join(former, patch);
      if (left.includes(former)) left.splice(left.indexOf(former), 1);
    }
    for (const patch of patches) for (const key of keysOf(patch)) seen.set(key, patch);
  }
  return changes.group(all, (_, index) => index);
}
