import { frameRarity } from "./profile";
import { type CrashFacts, signalFrames } from "./specimen";

/** Reports of one bug that reach the crash the same way, and the functions that set them apart from the rest. */
export type StackGroup<Report> = { reports: Report[]; distinctive: string[] };

type Path = Map<string, number>;

/** Two stacks are alike when they share this much of the lighter one's weight. */
const ALIKE = 0.2;
/** A stack with less weight than this, about two rare frames, is too short to call different. */
const LEAST_WEIGHT = 80;
const DISTINCTIVE_SHOWN = 3;

const weightOf = (path: Path): number => [...path.values()].reduce((sum, weight) => sum + weight, 0);

/** The blamed function and what is inlined into it are left out: the shared title makes them equal anyway. */
function pathOf(crash: CrashFacts): Path {
  const stack = signalFrames(crash, "crash");
  const callers = stack.slice(stack.findIndex((frame) => frame.blamed) + 1);
  const frames = [...callers, ...signalFrames(crash, "allocation", "free", "origin", "race")];
  const names = frames.filter((frame) => !frame.inline && frame.function !== crash.function);
  return new Map(names.map((frame) => [frame.function, frameRarity(frame.function) ** 2]));
}

function areAlike(a: Path, b: Path): boolean {
  let shared = 0;
  for (const [name, weight] of a) if (b.has(name)) shared += weight;
  return shared >= ALIKE * Math.min(weightOf(a), weightOf(b));
}

/**
 * Groups the reports of one bug when their stacks are clearly different, largest group first, and otherwise returns
 * no group. Damaged and very short reports are no evidence, and stay with the largest group.
 */
export function findMixedStacks<Report extends { crash: CrashFacts | null }>(reports: Report[]): StackGroup<Report>[] {
  const unclear: Report[] = [];
  let groups: { report: Report; path: Path }[][] = [];
  for (const report of reports) {
    const path = report.crash && !report.crash.corrupted ? pathOf(report.crash) : null;
    if (!path || weightOf(path) < LEAST_WEIGHT) {
      unclear.push(report);
      continue;
    }
    const joined = groups.filter((group) => group.some((member) => areAlike(member.path, path)));
    const place = joined[0] ? groups.indexOf(joined[0]) : groups.length;
    groups = groups
      .filter((group) => !joined.includes(group))
      .toSpliced(place, 0, [...joined.flat(), { report, path }]);
  }
  if (groups.length < 2) return [];
  return groups
    .sort((a, b) => b.length - a.length)
    .map((group, place) => {
      const others = groups.flatMap((other) => (other === group ? [] : other));
      const own = [...(group[0]?.path.keys() ?? [])].filter((name) => !others.some(({ path }) => path.has(name)));
      return {
        reports: [...group.map(({ report }) => report), ...(place === 0 ? unclear : [])],
        distinctive: own.slice(0, DISTINCTIVE_SHOWN),
      };
    });
}
