import type { Section } from "./maintainers-file";

export type SectionMatch<Found extends Section> = {
  section: Found;
  path: string;
  /** The line of the section that matched, such as "F: fs/ext4/". */
  rule: string;
};

// Patterns come from an uploaded file, so those that could take long to match are refused.
const MOST_REPEATS = 3;
const MOST_STARS = 4;
const MOST_CHOICES = 8;
const LONGEST_PATH = 160;

const WILDCARD = /[*?[]/;
const GLOB_PARTS: Record<string, string> = { "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" };

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** As in get_maintainer.pl: a pattern that ends in "/" takes all below it, and * stays within one folder. */
function globExpression(pattern: string): RegExp {
  const body = pattern.replace(/\*\*\/?|[*?]|[.+^$(){}|\\]/g, (part) => GLOB_PARTS[part] ?? `\\${part}`);
  // Only the tree could say whether a plain name is a file or a folder.
  return new RegExp(`^${body}${pattern.endsWith("/") ? "" : WILDCARD.test(pattern) ? "$" : "(?:$|/)"}`);
}

/** Why an F:, X: or N: pattern cannot be used, or null. */
export function patternProblem(kind: "file" | "name", pattern: string): string | null {
  const isCostly =
    kind === "file"
      ? count(pattern, /\*\*/g) > 1 || pattern.split("/").some((name) => count(name, /\*/g) > MOST_STARS)
      : count(pattern, /[*+{]/g) > MOST_REPEATS ||
        count(pattern, /[?|]/g) > MOST_CHOICES ||
        /\)[*+{]|\\[1-9k]/.test(pattern);
  if (isCostly) return "its pattern repeats too much to match quickly";
  try {
    (kind === "file" ? globExpression(pattern) : new RegExp(pattern)).test("");
    return null;
  } catch {
    return "its pattern is not valid";
  }
}

function fixedFolder(pattern: string): string {
  const wildcard = pattern.search(WILDCARD);
  const fixed = wildcard < 0 ? pattern : pattern.slice(0, wildcard);
  return fixed.slice(0, fixed.lastIndexOf("/") + 1);
}

/** A section can match a path only if one of these is among the path's `foldersAbove`. */
export function foldersOf(section: Section): string[] {
  return [...new Set([...section.filePatterns.map(fixedFolder), ...(section.namePatterns.length > 0 ? [""] : [])])];
}

export function foldersAbove(path: string): string[] {
  return ["", ...[...path.slice(0, LONGEST_PATH).matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1))];
}

/** The rule by which a section covers a path. The more of the path it spells out, the closer it is. */
function closestRule(section: Section, path: string): { rule: string; closeness: number } | null {
  const covers = (pattern: string): boolean =>
    path.startsWith(fixedFolder(pattern)) && globExpression(pattern).test(path);
  if (section.excludedFiles.some(covers)) return null;
  const spelledOut = (pattern: string): number => pattern.replace(/[*?]/g, "").replace(/^\/$/, "").length;
  const [file] = section.filePatterns.filter(covers).sort((a, b) => spelledOut(b) - spelledOut(a));
  if (file) return { rule: `F: ${file}`, closeness: spelledOut(file) };
  const name = section.namePatterns.find((pattern) => new RegExp(pattern).test(path));
  return name ? { rule: `N: ${name}`, closeness: 1 } : null;
}

/** The sections that cover the paths: path by path, the closest first. "THE REST" counts only when no other does. */
export function matchSections<Found extends Section>(sections: Found[], paths: string[]): SectionMatch<Found>[] {
  const found = paths.flatMap((path) =>
    sections
      .flatMap((section) => {
        const closest = closestRule(section, path.slice(0, LONGEST_PATH));
        return closest ? [{ section, path, ...closest }] : [];
      })
      .sort((a, b) => b.closeness - a.closeness),
  );
  const named = found.filter((match) => match.closeness > 0);
  return (named.length > 0 ? named : found)
    .filter((match, index, all) => all.findIndex((other) => other.section === match.section) === index)
    .map(({ section, path, rule }) => ({ section, path, rule }));
}
