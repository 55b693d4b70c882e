import { plainTitle } from "./likeness";

type Numbered = { number: number; title: string };

const RANGE = "#?\\d{1,3}(?:/\\d+)?(?: ?(?:-|\\.\\.\\.?|to|through) ?#?\\d{1,3}(?:/\\d+)?)?(?![.\\d]\\d|[a-z])";
const NUMBERS = new RegExp(
  `\\b(?:applied|queued|merged|patch(?:es)?|but|except(?: for)?) (${RANGE}(?:(?:,? and|,| ?[&+]) ?${RANGE})*)(?! patch)`,
  "i",
);
const COUNTS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const AT_ONE_END = new RegExp(`\\b(first|last)(?: (\\d+|${COUNTS.join("|")}))?\\b`, "i");
const BY_NAME = /\bthe ([\w/-]+) (?:patch(?:es)?|ones|parts?|bits|changes)\b/i;
const NO_NAME = /^(?:whole|entire|two|three|four|five|\d+|above|following|updated|new|v\d+)$/i;
const EXCEPT = /\b(?:except|all but|apart from|other than|without)\b/i;
const SOME = /\b(?:subset|the rest|remaining|only|some|most|partially|partly)\b/i;
const ALL = /\b(?:series|(?:patch ?)?set|all|both|these|them|they|the lot|patches|patch\(es\))(?!\w)/i;

function listedNumbers(list: string): number[] {
  return [...list.replace(/\/\d+|#/g, "").matchAll(/(\d+)(?: ?(?:-|\.+|to|through) ?(\d+))?/g)].flatMap(
    ([, from, to = from]) =>
      Array.from({ length: Math.max(0, Number(to) - Number(from) + 1) }, (_, index) => Number(from) + index),
  );
}

function singledOut(sentence: string, patches: Numbered[]): Numbered[] | null {
  const list = NUMBERS.exec(sentence)?.[1];
  if (list) return patches.filter(({ number }) => listedNumbers(list).includes(number));
  const [, end, count = "1"] = AT_ONE_END.exec(sentence.replace(/\blast (?:week|night|month|cycle)/gi, "")) ?? [];
  const size = Number(count) || COUNTS.indexOf(count.toLowerCase()) + 1;
  if (end) return end.toLowerCase() === "first" ? patches.filter(({ number }) => number <= size) : patches.slice(-size);
  const name = BY_NAME.exec(sentence)?.[1];
  if (!name || NO_NAME.test(name)) return null;
  return patches.filter(({ title }) => ` ${plainTitle(title)} `.includes(` ${plainTitle(name)} `));
}

/**
 * The patches that an "Applied" speaks of: those that it names, else the one that it answers, else, under the cover
 * letter, all. None means that it took some and does not say which.
 */
export function appliedPatches<Patch extends Numbered>(
  { sentence, partly }: { sentence: string; partly: boolean },
  answered: number | null,
  patches: Patch[],
): Patch[] {
  const named = singledOut(sentence, patches);
  if (named?.length) return patches.filter((patch) => named.includes(patch) !== EXCEPT.test(sentence));
  const isPart = partly || named !== null || SOME.test(sentence) || EXCEPT.test(sentence);
  if (!isPart && (answered === null || ALL.test(sentence))) return patches;
  return patches.filter(({ number }) => number === answered);
}
