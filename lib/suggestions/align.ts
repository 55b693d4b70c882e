import { diffArrays } from "diff";
import type { Frame, Stack, StackKind } from "@/lib/crash/crash";
import { frameRarity } from "./profile";
import type { CrashFacts } from "./specimen";

/** `rare` marks a rare function that the other report also holds, on this row or in any of its stacks. */
export type AlignedFrame = Frame & { rare: boolean };

/** One line of two stacks side by side. */
export type AlignedRow = { left: AlignedFrame | null; right: AlignedFrame | null; same: boolean };

export type AlignedStacks = { kind: StackKind; label: string; rows: AlignedRow[] };

/** In fewer than one training report in a hundred. */
const RARE = -Math.log(0.01);
const MAX_FRAMES = 120;
const MAX_STACKS_OF_A_KIND = 3;
/** A report's own label may name a task, which holds for one side only. */
const COMMON_LABELS: Partial<Record<StackKind, string>> = { crash: "Crash", free: "Freed", allocation: "Allocated" };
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

/** From the first frame that is more than the machinery that printed the report. */
function shownFrames(stack: Stack | undefined, rare: Set<string>): AlignedFrame[] {
  const frames = stack?.frames ?? [];
  const start = Math.max(
    0,
    frames.findIndex((frame) => !frame.noise || frame.blamed),
  );
  return frames.slice(start, start + MAX_FRAMES).map((frame) => ({ ...frame, rare: rare.has(frame.function) }));
}

function alignFrames(left: AlignedFrame[], right: AlignedFrame[]): AlignedRow[] {
  const rows: AlignedRow[] = [];
  const waiting = { left: [...left], right: [...right] };
  // Between two matches, each side's own frames stand next to the other's.
  const own = { left: 0, right: 0 };
  const take = (leftCount: number, rightCount: number, same: boolean): void => {
    const [ours, theirs] = [waiting.left.splice(0, leftCount), waiting.right.splice(0, rightCount)];
    for (let at = 0; at < Math.max(leftCount, rightCount); at++) {
      rows.push({ left: ours[at] ?? null, right: theirs[at] ?? null, same });
    }
    own.left = own.right = 0;
  };
  for (const { added, removed, count } of diffArrays(left, right, {
    comparator: (a, b) => a.function === b.function,
  })) {
    if (added || removed) own[added ? "right" : "left"] += count;
    else {
      take(own.left, own.right, false);
      take(count, count, true);
    }
  }
  take(own.left, own.right, false);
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
      label: COMMON_LABELS[kind] ?? label,
      rows: alignFrames(shownFrames(ours[at], rare), shownFrames(theirs[at], rare)),
    }));
  });
}
