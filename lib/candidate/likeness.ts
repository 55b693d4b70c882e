import { hash } from "node:crypto";
import type { FileDiff } from "@/lib/series/diff";
import { hashDiff } from "@/lib/series/diff-hash";
import { changesIn } from "./stack-contact";

export const LIKENESS_LABELS = {
  identical: "Same diff as the real fix",
  function: "Same function as the real fix",
  file: "Same file as the real fix",
  none: "Not where the real fix is",
} as const;

export type Likeness = keyof typeof LIKENESS_LABELS;

/**
 * Equal for the same change at any line number. `hashDiff` alone would not do: rival fixes often add the very same
 * line in different places, so the line above each change counts as well.
 */
export function diffIdentity(files: FileDiff[]): string {
  const anchors = files.flatMap(({ path, hunks }) =>
    hunks.flatMap(({ lines }) =>
      lines.flatMap((line, index) => {
        if (line.kind === "context" || lines[index - 1]?.kind !== "context") return [];
        const above = lines.slice(Math.max(0, index - 3), index).findLast(({ text }) => /\w/.test(text));
        return [`${path} ${above?.text.trim() ?? ""}`];
      }),
    ),
  );
  return hash("sha256", [hashDiff(files), ...anchors.sort()].join("\n"));
}

/** How near a candidate comes to the real fix. */
export function likenessOf(candidate: FileDiff[], fix: FileDiff[]): Likeness {
  if (diffIdentity(candidate) === diffIdentity(fix)) return "identical";
  const places = (files: FileDiff[]): string[] =>
    changesIn(files).flatMap((one) => (one.function ? [`${one.path} ${one.function}`] : []));
  const fixed = new Set(places(fix));
  if (places(candidate).some((place) => fixed.has(place))) return "function";
  return candidate.some(({ path }) => fix.some((file) => file.path === path)) ? "file" : "none";
}
