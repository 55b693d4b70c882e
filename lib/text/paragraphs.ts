export type Paragraph = { text: string; isLaidOut: boolean };

const RULE = /[-=_~]{4}/;
/** Two spaces may just follow a full stop. */
const COLUMN_GAP = /\S(?: {3}| *\t)[ \t]*\S/;
const LIST_ITEM = /^\s*(?:[-*]|\d+[.)]) /;

function isLaidOut(paragraph: string): boolean {
  if (RULE.test(paragraph) || COLUMN_GAP.test(paragraph)) return true;
  return /^[ \t]/m.test(paragraph) && !LIST_ITEM.test(paragraph);
}

/** Undoes the line breaks of wrapped prose, but not of race diagrams, code and stack traces. */
export function paragraphsOf(text: string): Paragraph[] {
  return text
    .split(/\n[ \t]*(?=\n)/)
    .map((paragraph) => paragraph.replace(/^\n/, "").trimEnd())
    .filter(Boolean)
    .map((paragraph) =>
      isLaidOut(paragraph)
        ? { text: paragraph, isLaidOut: true }
        : { text: paragraph.replace(/(?<=\S)\n *(?=[a-zA-Z(])/g, " "), isLaidOut: false },
    );
}
