import { wordOverlap } from "@/lib/series/word-overlap";

// Whether two mentions are of one change, when maintainers reword titles and mailers respell names.

type Authored = { authorName?: string | null; authorAddress?: string | null };

const MAX_KEY_LENGTH = 200;
/** Below this, the same author's next patch to the same driver is as alike as a rewording. */
const REWORDED_OVERLAP = 0.7;

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
}

export function plainTitle(title: string): string {
  return (title.toLowerCase().match(/[\p{L}\d_]+/gu) ?? []).join(" ");
}

/** The title of the commit that this one reverts. A revert of a revert gives a revert. */
export function revertedTitle(title: string): string | null {
  return /^(?:[\w/-]+: )*revert:? ["“](.+)["”]/i.exec(title)?.[1] ?? null;
}

/** "can: raw: raw_bind(): fix a leak" has the scopes "can" and "raw", and the summary "fix a leak". */
function splitTitle(title: string): { scopes: string[]; summary: string } {
  const prefix = /^(?:[^\s:]{1,40}(?:, ?[^\s:]{1,40})* ?: *)+/.exec(title)?.[0] ?? "";
  const scopes = prefix.split(":").filter((scope) => scope.trim() && !scope.includes("("));
  return { scopes: scopes.map((scope) => wordsOf(scope).join(" ")), summary: title.slice(prefix.length) || title };
}

/** The same for a title, for that title under other prefixes, and for its revert. */
export function titleKey(title: string): string {
  const reverted = revertedTitle(title);
  return reverted ? titleKey(reverted) : plainTitle(splitTitle(title).summary).slice(0, MAX_KEY_LENGTH);
}

/** The title, and what it is without each outer prefix: "can: raw: fix" was perhaps posted as "raw: fix". */
export function shorterTitles(title: string): string[] {
  const rest = /^[^\s:]+: +([^\s:]+: .*)/.exec(title)?.[1];
  return rest ? [title, ...shorterTitles(rest)] : [title];
}

/** One cleanup is often sent for many drivers, under titles that differ only in the driver's name. */
function shareScope(a: string, b: string): boolean {
  const names = (title: string, other: string): boolean => {
    const narrowest = splitTitle(title).scopes.at(-1)?.split(" ").at(-1);
    return !narrowest || wordsOf(other).includes(narrowest);
  };
  return names(a, b) || names(b, a);
}

function areComparable(a: string, b: string): boolean {
  return (revertedTitle(a) === null) === (revertedTitle(b) === null) && shareScope(a, b);
}

/** Equal but for case, punctuation and the prefixes that a maintainer adds or drops. */
export function isSameTitle(a: string, b: string): boolean {
  if (plainTitle(a) === plainTitle(b)) return true;
  const key = titleKey(a);
  return key === titleKey(b) && key.split(" ").length >= 4 && !revertedTitle(a) && areComparable(a, b);
}

/** How alike two titles are, from 0 to 1; 0 unless one could be a rewording of the other. */
export function rewording(a: string, b: string): number {
  const [ours, theirs] = [splitTitle(a).summary, splitTitle(b).summary];
  const overlap = Math.min(wordOverlap(plainTitle(a), plainTitle(b)) + 0.1, wordOverlap(ours, theirs));
  return overlap >= REWORDED_OVERLAP && areComparable(a, b) ? overlap : 0;
}

function nameParts(name: string): string[] {
  return wordsOf(name.normalize("NFD").replace(/\p{M}|\(.*\)/gu, ""));
}

/** The same in either order of given and family name, and without accents. Empty for no name. */
export function authorKey({ authorName }: Authored): string {
  return nameParts(authorName ?? "")
    .sort()
    .join(" ")
    .slice(0, MAX_KEY_LENGTH);
}

/** Null when either does not say who wrote it. */
export function isSameAuthor(a: Authored, b: Authored): boolean | null {
  if (a.authorAddress && a.authorAddress === b.authorAddress) return true;
  const [ours, theirs] = [nameParts(a.authorName ?? ""), nameParts(b.authorName ?? "")];
  if (ours.length === 0 || theirs.length === 0) return null;
  const shared = ours.filter((part) => theirs.includes(part)).length;
  return shared >= Math.min(2, ours.length, theirs.length) || ours.join("") === theirs.join("");
}
