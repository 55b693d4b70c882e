import type { DiffLine, FileDiff, Hunk } from "@/lib/series/diff";
import type { GateInput } from "./input";
import type { Place } from "./measurement";

export type SourceLine = {
  text: string;
  /** Some patch of the series added it. */
  added: boolean;
  place: Place;
  /** On a hunk's first line: git's guess at the function or structure that encloses it. */
  heading?: string;
  /** On a removed line: an earlier patch of the series had added it, so the kernel never held it. */
  transient?: boolean;
};

/** What is known of a file once the whole series is applied: stretches of lines, with unseen code between them. */
export type FinalFile = {
  path: string;
  stretches: SourceLine[][];
  whole: boolean;
  /** Removed lines that the series itself had added. */
  transient: DiffLine[];
};

type Numbered = { number: number; line: SourceLine };
type Image = { path: string; known: Numbered[]; whole: boolean; transient: DiffLine[] };

export function isC(path: string): boolean {
  return /\.[ch]$/.test(path);
}

/** Mail programs change white space. */
function sameText(a: string, b: string): boolean {
  return a === b || a.replace(/\s/g, "") === b.replace(/\s/g, "");
}

/** A hunk that only inserts names the line before it. */
function firstOldLine(hunk: Hunk): number {
  return hunk.oldCount === 0 ? hunk.oldStart + 1 : hunk.oldStart;
}

const MAX_OFFSET = 2000;

/** Like `git apply`, finds a hunk that has moved, since a tree is seldom at a series' exact base. */
function locate(hunk: Hunk, known: Numbered[], earliest: number): number | null {
  const old = hunk.lines.filter(({ kind }) => kind !== "added");
  const fitsAt = (start: number): boolean =>
    start >= earliest &&
    start + old.length <= known.length + 1 &&
    old.every(({ text }, offset) => sameText(text, known[start - 1 + offset]?.line.text ?? ""));
  for (let distance = 0; distance <= Math.min(MAX_OFFSET, known.length); distance++) {
    const start = [firstOldLine(hunk) + distance, firstOldLine(hunk) - distance].find(fitsAt);
    if (start !== undefined) return start;
  }
  return null;
}

/** Null when the hunks contradict what is known of the file. */
function apply(
  { known, whole, transient: earlier }: Image,
  diff: FileDiff,
  hunks: Hunk[],
  patch: number,
): Image | null {
  const result: Numbered[] = [];
  const transient = [...earlier];
  let [next, shift, old] = [0, 0, 1];
  const keepBefore = (limit: number): void => {
    for (let entry = known[next]; entry && entry.number < limit; entry = known[++next]) {
      result.push({ number: entry.number + shift, line: entry.line });
    }
  };
  for (const hunk of hunks) {
    const start = whole ? locate(hunk, known, old) : firstOldLine(hunk);
    if (start === null || start < old) return null;
    keepBefore(start);
    old = start;
    let heading: string | undefined = hunk.context;
    for (const diffLine of hunk.lines) {
      const { kind, text, newNumber } = diffLine;
      const seen = kind !== "added" && known[next]?.number === old ? known[next++]?.line : undefined;
      if (seen && !sameText(seen.text, text)) return null;
      if (kind === "removed" && seen?.added) transient.push(diffLine);
      if (kind !== "removed") {
        const place = { patch, file: diff.path, line: newNumber ?? 0 };
        const line = seen?.added ? seen : { text, added: kind === "added", place, heading };
        result.push({ number: old + shift, line });
        heading = undefined;
      }
      if (kind === "added") shift++;
      else old++;
      if (kind === "removed") shift--;
    }
  }
  keepBefore(Number.POSITIVE_INFINITY);
  return { path: diff.path, known: result, whole, transient };
}

function baseImage(path: string, text: string | undefined): Image {
  const known = (text?.replace(/\n$/, "").split("\n") ?? []).map((line, index) => ({
    number: index + 1,
    line: { text: line, added: false, place: { patch: null, file: path, line: index + 1 } },
  }));
  return { path, known, whole: text !== undefined, transient: [] };
}

function toFinalFile({ path, known, whole, transient }: Image): FinalFile {
  const stretches: SourceLine[][] = [];
  known.forEach(({ number, line }, index) => {
    if (known[index - 1]?.number !== number - 1) stretches.push([]);
    stretches.at(-1)?.push(line);
  });
  return { path, stretches, whole, transient };
}

/**
 * Applies the patches in order to what their own context shows, or to the tree's files where it has them.
 * So code that one patch adds and a later one uses, changes or removes is judged as it ends up.
 */
export function finalFiles({ patches, baseFiles }: GateInput): FinalFile[] {
  const current = new Map([...baseFiles].map(([path, text]) => [path, baseImage(path, text)]));
  const setAside: Image[] = [];
  for (const { index, files } of patches) {
    for (const diff of files) {
      const unknown = baseImage(diff.path, undefined);
      const before = diff.status === "added" ? { ...unknown, whole: true } : current.get(diff.oldPath ?? "");
      if (diff.status !== "copied") current.delete(diff.oldPath ?? "");
      if (diff.status === "deleted") continue;
      const start = diff.status === "copied" ? unknown : (before ?? unknown);
      let after = apply(start, diff, diff.hunks, index);
      if (!after && start.known.some(({ line }) => line.added)) setAside.push({ ...start, whole: false });
      after ??= apply(unknown, diff, diff.hunks, index);
      // Hunks that overlap, as after editing a patch by hand, are read one by one.
      if (!after) setAside.push(...diff.hunks.flatMap((hunk) => apply(unknown, diff, [hunk], index) ?? []));
      else current.set(diff.path, diff.hunks.some(({ damaged }) => damaged) ? { ...after, whole: false } : after);
    }
  }
  return [...current.values(), ...setAside].map(toFinalFile);
}
