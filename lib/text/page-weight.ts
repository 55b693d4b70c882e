// No page may grow past half a megabyte, whatever was mailed. A weight is about the bytes that something adds to one.

const ESCAPED = /[^ !#-%(-;=?-[\]-~]/g;

/** Text is sent twice, as markup and as data, and much of it is escaped in both. */
export function textWeight(text: string): number {
  return 2 * text.length + 8 * (text.length - text.replace(ESCAPED, "").length);
}

/** The start of a text, up to the end of a line if it can. `lineWeight` is what each line's markup adds. */
export function cutToWeight(text: string, most: number, lineWeight = 0): string {
  const weightOf = (start: string): number => textWeight(start) + lineWeight * start.split("\n").length;
  let start = text.slice(0, Math.floor(most / 2));
  while (start && weightOf(start) > most) start = start.slice(0, Math.floor(start.length * 0.9));
  return start === text ? text : start.slice(0, Math.max(start.lastIndexOf("\n"), start.length - 200, 0));
}

/** The most that each of these may weigh for them all to fit, so that only the heaviest give way. */
export function fairShare(weights: number[], room: number): number {
  const lightestFirst = weights.toSorted((a, b) => a - b);
  for (const [index, weight] of lightestFirst.entries()) {
    const share = room / (weights.length - index);
    if (weight > share) return share;
    room -= weight;
  }
  return Number.POSITIVE_INFINITY;
}

/** Consecutive items, as many on each page as fit. `needOf` is the room that must be left for one to start there. */
export function pagesByWeight<Item extends { weight: number }>(
  items: Item[],
  room: number,
  needOf = (item: Item): number => item.weight,
): Item[][] {
  const pages: Item[][] = [];
  let left = Number.NEGATIVE_INFINITY;
  for (const item of items) {
    if (needOf(item) > left) {
      pages.push([]);
      left = room;
    }
    pages.at(-1)?.push(item);
    left -= item.weight;
  }
  return pages;
}
