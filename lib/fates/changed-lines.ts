import type { FileDiff } from "@/lib/series/diff";

/** White space is what maintainers mend most often. */
export function squeezed(line: string): string {
  return line.replace(/\s+/g, "");
}

export function linesOf(file: FileDiff, kind: "added" | "removed" | "context"): string[] {
  return file.hunks.flatMap((hunk) => hunk.lines.flatMap((line) => (line.kind === kind ? [squeezed(line.text)] : [])));
}

/** Each with its sign and its file's name, which outlasts a move to another folder. */
export function changedLines(files: FileDiff[]): Set<string> {
  const signed = (file: FileDiff, kind: "added" | "removed"): string[] =>
    linesOf(file, kind).flatMap((line) => (line.length > 2 ? [`${kind} ${file.path.split("/").at(-1)} ${line}`] : []));
  return new Set(files.flatMap((file) => [...signed(file, "added"), ...signed(file, "removed")]));
}

/** The share of the larger change that the two have in common. */
export function lineOverlap(a: Set<string>, b: Set<string>): number {
  return [...a].filter((line) => b.has(line)).length / Math.max(a.size, b.size, 1);
}
