import { diffArrays } from "diff";
import type { Frame, Stack, StackKind } from "@/lib/crash/crash";
import { frameRarity } from "./profile";
import type { CrashFacts } from "./specimen";

/** One line of two stacks side by side. Both sides are filled when they name the same function. */
export type AlignedRow = {
  left: Frame | null;
  right: Frame | null;
  /** A rare function that the other report also holds, on this row or in any of its stacks. */
  rare: boolean;
};

export type AlignedStacks = { kind: StackKind; label: string; rows: AlignedRow[] };

/** In fewer than one training report in a hundred. */
const RARE = -Math.log(0.01);
const MAX_FRAMES = 120;
const MAX_STACKS_OF_A_KIND = 3;
const KIND_ORDER: StackKind[] = ["crash", "free", "allocation", "origin", "race", "lock", "related"];

function functionsOf(crash: CrashFacts | null): Set<string> {
  const frames = crash?.stacks.flatMap((stack) => stack.frames) ?? [];
  return new Set(frames.filter((frame) => !frame.noise).map((frame) => frame.function));
}

/** In the order of the left report's stacks, so the nearest to its crash come first. */
export function sharedRareFunctions(left: CrashFacts | null, right: CrashFacts | null): string[] {
  const theirs = functionsOf(right);
  return [...functionsOf(left)].filter((name) => theirs.has(name) && frameRarity(name) > RARE);
}

function alignFrames(left: Frame[], right: Frame[], rare: Set<string>): AlignedRow[] {
  const names = (frames: Frame[]): string[] => frames.slice(0, MAX_FRAMES).map((frame) => frame.function);
  const rows: AlignedRow[] = [];
  let [i, j] = [0, 0];
  for (const { added, removed, value } of diffArrays(names(left), names(right))) {
    for (const name of value) {
      rows.push({
        left: added ? null : (left[i++] as Frame),
        right: removed ? null : (right[j++] as Frame),
        rare: rare.has(name),
      });
    }
  }
  return rows;
}

/** Pairs the two reports' stacks by kind, and lines up the frames that they share. */
export function alignCrashes(left: CrashFacts | null, right: CrashFacts | null): AlignedStacks[] {
  const rare = new Set(sharedRareFunctions(left, right));
  return KIND_ORDER.flatMap((kind) => {
    const ofKind = (crash: CrashFacts | null): Stack[] =>
      crash?.stacks.filter((stack) => stack.kind === kind).slice(0, MAX_STACKS_OF_A_KIND) ?? [];
    const [ours, theirs] = [ofKind(left), ofKind(right)];
    return (ours.length >= theirs.length ? ours : theirs).map(({ label }, at) => ({
      kind,
      label,
      rows: alignFrames(ours[at]?.frames ?? [], theirs[at]?.frames ?? [], rare),
    }));
  });
}
