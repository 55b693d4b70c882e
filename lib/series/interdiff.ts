import { diffArrays } from "diff";
import { DIFF_SIGNS, type FileDiff } from "./diff";
import { wordOverlap } from "./word-overlap";

type Comparable = { title: string; diffHash: string; commitMessage: string; files: FileDiff[] };

/** A line of a patch's text, with its own leading mark, and whether the newer version gained or lost it. */
export type InterdiffLine = { change: "same" | "gained" | "lost"; text: string };

/** One file, or the commit message when `path` is null. Each run is a change with the lines around it. */
export type InterdiffSection = { path: string | null; runs: InterdiffLine[][] };

export type PatchChange<P> = {
  status: "unchanged" | "reworded" | "changed" | "new" | "dropped";
  before: P | null;
  after: P | null;
  sections: InterdiffSection[];
};

const CONTEXT_LINES = 3;
/** Beyond this many differing lines a file is shown as rewritten, since the time taken grows with their square. */
const MAX_EDITS = 2000;

/** Without line numbers, which every rebase changes. */
function linesOf(file: FileDiff | undefined): string[] {
  return (file?.hunks ?? []).flatMap((hunk) => [
    `@@ ${hunk.context}`,
    ...hunk.lines.map((line) => DIFF_SIGNS[line.kind] + line.text),
  ]);
}

function changedRuns(before: string[], after: string[]): InterdiffLine[][] {
  const pieces = diffArrays(before, after, { maxEditLength: MAX_EDITS }) ?? [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ];
  const lines = pieces.flatMap(({ value, added, removed }) =>
    value.map((text): InterdiffLine => ({ change: added ? "gained" : removed ? "lost" : "same", text })),
  );
  const runs: InterdiffLine[][] = [];
  let lastShown = Number.NEGATIVE_INFINITY;
  for (const [index, line] of lines.entries()) {
    const around = lines.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1);
    if (around.every(({ change }) => change === "same")) continue;
    if (index > lastShown + 1) runs.push([]);
    runs.at(-1)?.push(line);
    lastShown = index;
  }
  return runs;
}

function fileSections(before: FileDiff[], after: FileDiff[]): InterdiffSection[] {
  const byPath = (files: FileDiff[]): Map<string, FileDiff> => new Map(files.map((file) => [file.path, file]));
  const [old, current] = [byPath(before), byPath(after)];
  return [...new Set([...current.keys(), ...old.keys()])].map((path) => ({
    path,
    // A run in which only the context moved comes from the rebase, not from the author.
    runs: changedRuns(linesOf(old.get(path)), linesOf(current.get(path))).filter((run) =>
      run.some(({ change, text }) => change !== "same" && /^[+-]/.test(text)),
    ),
  }));
}

function compare<P extends Comparable>(before: P, after: P): PatchChange<P> {
  const words = ({ title, commitMessage }: P): string[] => [title, "", ...commitMessage.split("\n")];
  const message = { path: null, runs: changedRuns(words(before), words(after)) };
  const sameCode = before.diffHash === after.diffHash;
  const sections = [message, ...(sameCode ? [] : fileSections(before.files, after.files))];
  const status = sameCode ? (message.runs.length > 0 ? "reworded" : "unchanged") : "changed";
  return { status, before, after, sections: sections.filter(({ runs }) => runs.length > 0) };
}

function changedLines({ files }: Comparable): Set<string> {
  const lines = files.flatMap(({ hunks }) => hunks.flatMap((hunk) => hunk.lines));
  return new Set(
    lines.flatMap(({ kind, text }) => (kind !== "context" && /\w/.test(text) ? [DIFF_SIGNS[kind] + text] : [])),
  );
}

/** Pairs each newer patch with the older one that it came from, even if it was renumbered or retitled. */
function pairPatches<P extends Comparable>(before: P[], after: P[]): Map<P, P> {
  const lines = new Map([...before, ...after].map((patch) => [patch, changedLines(patch)]));
  const likeness = (old: P, current: P): number => {
    const [a = new Set(), b = new Set()] = [lines.get(old), lines.get(current)];
    const sharedLines = [...b].filter((line) => a.has(line)).length / Math.max(1, a.size, b.size);
    const sharesFile = old.files.some(({ path }) => current.files.some((file) => file.path === path));
    const title = old.title === current.title ? 2 : wordOverlap(old.title, current.title) * (sharesFile ? 0.7 : 0.3);
    return title + sharedLines + Number(before.length === 1 && after.length === 1);
  };
  const scored = before.flatMap((old) => after.map((current) => ({ old, current, score: likeness(old, current) })));
  const pairs = new Map<P, P>();
  const taken = new Set<P>();
  for (const { old, current } of scored.filter(({ score }) => score >= 0.5).sort((a, b) => b.score - a.score)) {
    if (pairs.has(current) || taken.has(old)) continue;
    pairs.set(current, old);
    taken.add(old);
  }
  return pairs;
}

/** What changed between two versions, patch by patch, like `git range-diff` but without needing the tree. */
export function compareVersions<P extends Comparable>(before: P[], after: P[]): PatchChange<P>[] {
  const pairs = pairPatches(before, after);
  const kept = new Set(pairs.values());
  return [
    ...after.map((patch): PatchChange<P> => {
      const old = pairs.get(patch);
      return old ? compare(old, patch) : { status: "new", before: null, after: patch, sections: [] };
    }),
    ...before
      .filter((patch) => !kept.has(patch))
      .map((patch): PatchChange<P> => ({ status: "dropped", before: patch, after: null, sections: [] })),
  ];
}
