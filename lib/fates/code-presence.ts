import type { FileDiff } from "@/lib/series/diff";
import { DAY_MS } from "@/lib/text/dates";
import { linesOf, squeezed } from "./changed-lines";

// Whether a tree holds a patch, told from its code alone.

/** A file's squeezed lines, in order; null when the tree has no such file. */
export type TreeFile = { lines: Set<string>; text: string } | null;

/** `lines` is how many lines the presence rests on. */
export type Presence = { presence: "present" | "absent" | null; lines: number };

type Count = { asked: number; held: number };

/** Shorter lines, such as "return 0;", are in every file. */
const DISTINCTIVE_LENGTH = 14;
const PRESENT_FROM = 0.75;
const ABSENT_UP_TO = 0.3;
const CYCLE_MS = 64 * DAY_MS;
/** A patch that just misses one merge window is in mainline two cycles later. */
const TIME_TO_MAINLINE_MS = 2 * CYCLE_MS;
const LINUX_6_12 = Date.UTC(2024, 10, 17);

export function treeFile(text: string | null): TreeFile {
  if (text === null) return null;
  const lines = text.split("\n").map(squeezed).filter(Boolean);
  return { lines: new Set(lines), text: `\n${lines.join("\n")}\n` };
}

/**
 * Work that was posted before this should be in a mainline tree by now. An unpacked tarball or a stable branch has a
 * late commit on old code, so the version in the Makefile limits it too.
 */
export function shouldHoldUntil(headDate: Date, makefile: string | null): Date {
  const [, major, minor] = /^VERSION = (\d+)\nPATCHLEVEL = (\d+)/m.exec(makefile ?? "") ?? [];
  // Linux starts a new major number about every twenty releases.
  const released = major ? LINUX_6_12 + ((Number(major) - 6) * 20 + Number(minor) - 12) * CYCLE_MS : Infinity;
  return new Date(Math.min(+headDate, released) - TIME_TO_MAINLINE_MS);
}

/** For a change too small to have lines of its own: whether each hunk stands in the file as before it, or as after. */
function hunkCount(file: FileDiff, tree: TreeFile): Count {
  const answers = file.hunks.flatMap(({ lines }) => {
    const stands = (without: string): boolean => {
      const image = lines.flatMap(({ kind, text }) => (kind === without ? [] : squeezed(text) || []));
      return tree?.text.includes(`\n${image.join("\n")}\n`) ?? false;
    };
    return stands("removed") === stands("added") ? [] : [stands("removed")];
  });
  return { asked: answers.length, held: answers.filter(Boolean).length };
}

function countIn(file: FileDiff, tree: TreeFile, laterFiles: FileDiff[]): Count {
  if (file.status === "deleted") return { asked: 1, held: tree ? 0 : 1 };
  // The file may have moved since, with the patch in it.
  if (!tree && file.status === "modified") return { asked: 0, held: 0 };
  const later = laterFiles.filter(({ oldPath }) => oldPath === file.path);
  const known = new Set([...linesOf(file, "context"), ...[file, ...later].flatMap((one) => linesOf(one, "removed"))]);
  const added = [...new Set(linesOf(file, "added"))].filter(
    (line) => line.length >= DISTINCTIVE_LENGTH && !known.has(line),
  );
  const byLines = { asked: added.length, held: added.filter((line) => tree?.lines.has(line)).length };
  const byHunks = hunkCount(file, tree);
  if (added.length === 0) return byHunks;
  // Its few lines may be elsewhere in the file, while the place that it changes is as it was.
  return byHunks.asked === file.hunks.length && byHunks.held === 0 && tree ? { ...byLines, held: 0 } : byLines;
}

function total(counts: Count[]): Count {
  return counts.reduce((a, b) => ({ asked: a.asked + b.asked, held: a.held + b.held }), { asked: 0, held: 0 });
}

function sideOf({ asked, held }: Count): Presence["presence"] {
  if (asked === 0) return null;
  return held >= asked * PRESENT_FROM ? "present" : held <= asked * ABSENT_UP_TO ? "absent" : null;
}

/** A presence for each patch of one posting. A patch whose own lines leave it open goes the way of the rest. */
export function presenceOf(patches: FileDiff[][], fileAt: (path: string) => TreeFile): Presence[] {
  const counts = patches.map((files, index) =>
    total(files.map((file) => countIn(file, fileAt(file.path), patches.slice(index + 1).flat()))),
  );
  const together = total(counts);
  return counts.map((count) => {
    const own = sideOf(count);
    return own ? { presence: own, lines: count.asked } : { presence: sideOf(together), lines: together.asked };
  });
}
