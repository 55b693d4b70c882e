import type { Edit } from "./replies";

export type EditResult = { text: string } | { problem: string };

function startsOf(lines: string[], wanted: string[], normalize: (line: string) => string): number[] {
  const [have, want] = [lines.map(normalize), wanted.map(normalize)];
  return have.flatMap((_, start) => (want.every((line, offset) => have[start + offset] === line) ? [start] : []));
}

/** Models often turn the kernel's tabs into spaces. The search text shows how many they wrote for one tab. */
function withTabs(replacement: string[], searched: string[], found: string[]): string[] {
  const sample = found.findIndex((line, index) => /^\t+\S/.test(line) && searched[index]?.startsWith(" "));
  const width = (searched[sample]?.search(/\S/) ?? 0) / (found[sample]?.search(/\S/) ?? 1);
  if (!Number.isInteger(width) || width < 1) return replacement;
  return replacement.map((line) =>
    line.replace(/^ +/, ({ length }) => "\t".repeat(Math.floor(length / width)) + " ".repeat(length % width)),
  );
}

/** Applies one edit. Its search text must match in exactly one place: a guess could patch the wrong function. */
export function applyEdit(source: string, { search, replace }: Edit): EditResult {
  if (!search.trim()) return { problem: "the SEARCH text is empty" };
  const lineEnd = source.includes("\r\n") ? "\r\n" : "\n";
  const lines = source.split(lineEnd);
  const searched = search.split("\n");
  let starts = startsOf(lines, searched, (line) => line);
  if (starts.length === 0) starts = startsOf(lines, searched, (line) => line.trim().replace(/[ \t]+/g, " "));
  const [start] = starts;
  if (starts.length > 1) return { problem: `the SEARCH text matches in ${starts.length} places` };
  if (start === undefined) {
    const around = source.split(search);
    if (around.length === 2) return { text: around.join(replace) };
    const firstLine = search.trim().split("\n")[0]?.slice(0, 80);
    return {
      problem:
        around.length > 2
          ? `the SEARCH text matches in ${around.length - 1} places`
          : `the SEARCH text that starts "${firstLine}" is not in the file`,
    };
  }
  const end = start + searched.length;
  const replacement = replace === "" ? [] : withTabs(replace.split("\n"), searched, lines.slice(start, end));
  return { text: [...lines.slice(0, start), ...replacement, ...lines.slice(end)].join(lineEnd) };
}
