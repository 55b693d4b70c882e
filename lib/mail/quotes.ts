const ATTRIBUTION = /(?:wrote|writes|schrieb.*|a écrit ?|napsal\(a\)|kirjoitti|写道)[:：]\s*$/i;
/** Outlook quotes without ">", below a line like these. */
const UNMARKED_QUOTE = /^(?:-{3,} ?Original Message ?-{3,}|_{20,})\s*$/i;

export function isQuoted(line: string): boolean {
  return /^\s{0,3}>/.test(line);
}

/** What the sender wrote: no quotes, no "On Monday, X wrote:" and no signature. A quote leaves an empty line. */
export function unquotedText(body: string): string {
  const lines = body.split("\n");
  const lastQuote = lines.findLastIndex(isQuoted);
  const end = lines.findIndex((line, index) => index > lastQuote && (line === "-- " || UNMARKED_QUOTE.test(line)));
  const isAttribution = (line: string, next = ""): boolean =>
    line.length < 300 && (ATTRIBUTION.test(line) || (/^On .*\d/.test(line) && ATTRIBUTION.test(next.slice(-100))));
  return lines
    .slice(0, end < 0 ? undefined : end)
    .map((line, index) => (isQuoted(line) || isAttribution(line, lines[index + 1]) ? "" : line))
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

export function countWords(text: string): number {
  return text.split(/\s+/).filter((word) => /[\p{L}\d]/u.test(word)).length;
}
