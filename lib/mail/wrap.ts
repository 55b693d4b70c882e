const MAIL_WIDTH = 72;

/** One paragraph, broken only at spaces so that a path stays whole. */
export function wrap(text: string, first = "", rest = first): string {
  const lines: string[] = [];
  for (const word of text.trim().split(/\s+/)) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < MAIL_WIDTH) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push((last === undefined ? first : rest) + word);
  }
  return lines.join("\n");
}

/** Typed text as the kernel's lists expect it. Code, which is indented or part of a diff, and tags stay as they are. */
export function wrapProse(text: string): string {
  const staysWhole = (line: string): boolean =>
    line.length <= MAIL_WIDTH || /^(?:[\s>+|]|-\S|-\t|[\w-]+(?:-by|es|nk): )/.test(line);
  return text
    .split("\n")
    .map((line) => (staysWhole(line) ? line : wrap(line)))
    .join("\n");
}
