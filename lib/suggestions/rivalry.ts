import { isSameAuthor, plainTitle, revertedTitle } from "@/lib/fates/likeness";

export type Contender = { title: string; authorName: string; authorAddress: string; text: string };

const SHARES_AUTHORSHIP = /^(?:Co-developed-by|Co-authored-by|Originally-by|Original-patch-by|From):.*$/gim;
const TAG_OR_QUOTED_TITLE = /^[\w-]+: .*$|\("[^"]{0,200}"\)/gm;
const OPENING = 120;

function credits(patch: Contender, { authorAddress }: Contender): boolean {
  const lines = patch.text.match(SHARES_AUTHORSHIP) ?? [];
  return authorAddress !== "" && lines.some((line) => line.toLowerCase().includes(authorAddress.toLowerCase()));
}

/** As a `Fixes:` tag, a revert or a follow-up does. */
function cites(patch: Contender, { title }: Contender): boolean {
  return plainTitle(title).split(" ").length > 3 && plainTitle(patch.text).includes(plainTitle(title));
}

/** Someone who takes a patch over under their own name tends to keep its message. */
function openAlike(a: Contender, b: Contender): boolean {
  const [ours, theirs] = [a, b].map(({ text }) => plainTitle(text.replace(TAG_OR_QUOTED_TITLE, "")).slice(0, OPENING));
  return ours?.length === OPENING && ours === theirs;
}

/**
 * Rivals are by different people, and neither builds on the other. A version, a repost, a pull request and a backport
 * all keep their patch's author.
 */
export function canBeRivals(a: Contender, b: Contender): boolean {
  const buildsOn = (one: Contender, other: Contender): boolean =>
    credits(one, other) || cites(one, other) || revertedTitle(one.title) === other.title;
  return !isSameAuthor(a, b) && !openAlike(a, b) && !buildsOn(a, b) && !buildsOn(b, a);
}
