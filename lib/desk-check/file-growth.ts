import type { FileDiff } from "@/lib/series/diff";
import type { GateInput } from "./input";
import type { Place } from "./measurement";

export type FileGrowth = { place: Place; added: number; removed: number };

export function firstChange(diff: FileDiff, patch: number): Place {
  const lines = diff.hunks[0]?.lines ?? [];
  return { patch, file: diff.path, line: lines.find(({ kind }) => kind === "added")?.newNumber ?? 1 };
}

/** Each file's lines over the whole series, placed at its first change. */
export function growthByFile({ patches }: GateInput): FileGrowth[] {
  const files = new Map<string, FileGrowth>();
  for (const { index, files: diffs } of patches) {
    for (const diff of diffs) {
      const { place, added, removed } = files.get(diff.path) ?? {
        place: firstChange(diff, index),
        added: 0,
        removed: 0,
      };
      files.set(diff.path, { place, added: added + diff.insertions, removed: removed + diff.deletions });
    }
  }
  return [...files.values()];
}
