import { isSameAuthor, plainTitle, revertedTitle } from "@/lib/fates/likeness";

export type Contender = { title: string; authorName: string; authorAddress: string; text: string };

const SHARES_AUTHORSHIP = /^(?:Co-developed-by|Co-authored-by|Originally-by|Original-patch-by|From):.*$/gim;

function credits(patch: Contender, { authorAddress }: Contender): boolean {
  const lines = patch.text.match(SHARES_AUTHORSHIP) ?? [];
  return authorAddress !== "" && lines.some((line) => line.toLowerCase().includes(authorAddress.toLowerCase()));
}

/** As a `Fixes:` tag, a revert or a follow-up does. */
function cites(patch: Contender, { title }: Contender): boolean {
  return plainTitle(title).split(" ").length > 3 && plainTitle(patch.text).includes(plainTitle(title));
}

/**
 * Rivals are by different people, and neither builds on the other. A version, a repost, a pull request and a backport
 * all keep their patch's author.
 */
export function canBeRivals(a: Contender, b: Contender): boolean {
  const buildsOn = (one: Contender, other: Contender): boolean =>
    credits(one, other) || cites(one, other) || revertedTitle(one.title) === other.title;
  return !isSameAuthor(a, b) && !buildsOn(a, b) && !buildsOn(b, a);
}
