/** A test for function names, from a table's space-separated patterns in which * stands for any text. */
export function namePatterns(patterns: string): RegExp {
  const alternatives = patterns
    .trim()
    .split(/\s+/)
    .map((pattern) => pattern.replaceAll(".", "\\.").replaceAll("*", ".*"));
  // Those that may start anywhere share one walk along the name.
  const anchored = alternatives.filter((pattern) => !pattern.startsWith(".*"));
  const floating = alternatives.filter((pattern) => pattern.startsWith(".*")).map((pattern) => pattern.slice(2));
  return new RegExp(
    `^(?:${[...anchored, ...(floating.length > 0 ? [`.*?(?:${floating.join("|")})`] : [])].join("|")})$`,
  );
}

/** The same for one pattern typed by a person, which must not become a regular expression. */
export function matchesPattern(name: string, pattern: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return name === first;
  let at = name.startsWith(first) ? first.length : -1;
  for (const part of rest) {
    if (at < 0) return false;
    const found = name.indexOf(part, at);
    at = found < 0 ? -1 : found + part.length;
  }
  return at >= 0 && name.length - last.length >= at && name.endsWith(last);
}
