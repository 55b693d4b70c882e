import { unique } from "@/lib/collections";

export type NamedCommit = { hash: string; title?: string };

const SOURCE_FILE =
  /(?<![\w-])(?:arch|block|crypto|drivers|fs|include|init|io_uring|ipc|kernel|lib|mm|net|rust|security|sound|virt)\/[\w./-]{1,200}\.(?:[chS]|rs)\b/g;
/** A name with an underscore that is called, has an offset, or is introduced as a function. */
const FUNCTION = /\b(?:function ['‘`]?([a-z_]\w{2,80})|([a-z_]\w{0,60}_\w{1,60})(?= ?\(|\+0x))/g;
const IN_TITLE = /(?<![\w/])[a-z_][a-z\d]{0,40}_\w{1,60}\b(?![./:])/g;
const COMMIT = /(?<![\w/@.=+-])(?=\d*[a-f])(?=[a-f]*\d)([0-9a-f]{12,40})(?![\w@/-])(?:\s+\(["“]([^"”]{5,200})["”]\))?/g;
const BLAME =
  /(?:bisect\w*|first bad commit|introduced (?:by|in|with)|caused by|broken (?:by|since)|regression (?:since|from)|culprit|^Fixes:)[^.]{0,60}$/im;
const MOST_NAMES = 40;

export function namedFiles(text: string): string[] {
  return unique(text.match(SOURCE_FILE) ?? []).slice(0, MOST_NAMES);
}

/** Those of the title first. */
export function namedFunctions(title: string, text: string): string[] {
  const called = [...`${title}\n${text}`.matchAll(FUNCTION)].map(([, introduced, name]) => introduced ?? name ?? "");
  // The kernel starts many of its messages with the function that prints them.
  const printing = text.match(/(?<=^(?:\[[ \d.]+\] )?)[a-z_]\w{2,80}(?=: )/gm) ?? [];
  const titled = title.match(IN_TITLE) ?? [];
  // In a title, a bare name may be a driver's or a field's: it comes first only if it is also called.
  return unique([...titled.filter((name) => called.includes(name)), ...called, ...printing, ...titled])
    .filter((name) => /[a-z\d]_+[a-z\d]/i.test(name))
    .slice(0, MOST_NAMES);
}

function withoutCommitUrls(text: string): string {
  return text.replace(/https?:\/\/git\.kernel\.org\/\S{1,200}?(?:\/c\/|[?&]id=)([0-9a-f]{12,40})\b/g, "commit $1");
}

function commitOf([, hash = "", title]: RegExpMatchArray): NamedCommit {
  return { hash, title: title?.replace(/\s+/g, " ") };
}

/** Hashes that are given as commits: a dump is full of others. */
export function namedCommits(written: string): NamedCommit[] {
  const text = withoutCommitUrls(written);
  const given = [...text.matchAll(COMMIT)].filter(
    (found) =>
      found[2] || /\b(?:commit|patch|fixes|to|by):?\s+$/i.test(text.slice(Math.max(0, found.index - 12), found.index)),
  );
  return [...new Map(given.map((found) => [found[1]?.slice(0, 12), commitOf(found)])).values()].slice(0, MOST_NAMES);
}

/** The commit that the reporter holds responsible. */
export function blamedCommit(written: string): NamedCommit | undefined {
  const text = withoutCommitUrls(written);
  const blamed = [...text.matchAll(COMMIT)].find(
    ({ 0: whole, index }) =>
      BLAME.test(text.slice(Math.max(0, index - 90), index).replace(/\n(?!Fixes:)/g, " ")) ||
      text.startsWith(" is the first bad commit", index + whole.length),
  );
  return blamed && commitOf(blamed);
}
