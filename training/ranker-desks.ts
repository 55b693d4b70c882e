// Public bugs come from the whole kernel over ten years. A real desk is smaller and denser, and these imitate it.
import { groupBy, isPresent, unique } from "@/lib/collections";
import { areaOf, directoryOf } from "@/lib/suggestions/code-terms";
import { type Specimen, signalFrames } from "@/lib/suggestions/specimen";
import { hashTerm } from "@/lib/suggestions/token";
import { DAY_MS } from "@/lib/text/dates";
import type { Item } from "./ranker-items";
import { draw } from "./ranker-replays";

const DESK_GROUPS = [2, 4, 8, 16, 32, 64];
/** A patch this far in time from a crash is surely about something else. */
const UNRELATED_DAYS = 270;

const timeOf = ({ specimen }: Item): number => specimen.date?.getTime() ?? 0;

export function byDate<T extends Item>(items: T[]): T[] {
  return items.toSorted((a, b) => timeOf(a) - timeOf(b));
}

export function shuffled<T extends Item>(items: T[], seed: string): T[] {
  return items
    .map((item) => ({ item, place: draw(seed + item.id) }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
}

/** As if one fuzzer had found them all, on one machine and one kernel, in which each function has one size and place. */
function onOneKernel({ crash, context }: Specimen): Partial<Specimen> {
  const stacks = crash?.stacks.map((stack) => ({
    ...stack,
    frames: stack.frames.map((frame) => ({ ...frame, line: frame.line && 1 + (hashTerm(frame.function) % 3000) })),
  }));
  return {
    crash: crash && { ...crash, stacks: stacks ?? [], kernelVersion: "6.30.0-local" },
    context: context
      .replace(/\b\d+\.\d+\.\d+[\w.+-]* #\d+/g, "6.30.0-local #1")
      .replace(/^Hardware name: .*/gm, "Hardware name: Local test machine")
      .replace(/\+0x\w+\/0x\w+/g, "+0x1/0x2"),
  };
}

/** The items' groups dealt out to desks of many sizes: in the order that they began, or one field of work at a time. */
export function dealtToDesks<T extends Item>(items: T[], by: "time" | "field"): T[][] {
  const groups = [...groupBy(byDate(items), ({ groups }) => groups[0]).values()];
  const fieldOf = ([first]: T[]): string | undefined => {
    const { files, crash } = (first as T).specimen;
    return by === "field" ? areaOf(files[0]?.path ?? crash?.guiltyFile) : "";
  };
  const desks: T[][] = [];
  for (const left of groupBy(groups, fieldOf).values()) {
    while (left.length > 0) desks.push(byDate(left.splice(0, DESK_GROUPS[desks.length % DESK_GROUPS.length]).flat()));
  }
  return desks;
}

/** On a young desk all crashes are close in time and in kernel, and the trees must learn that this then says little. */
export function crashDesks(crashes: Item[], by: "time" | "field"): Item[][] {
  return dealtToDesks(crashes, by).map((own, number) => {
    const [isDated, isLocal] = [draw(`dates:${by}${number}`) < 0.7, draw(`kernel:${by}${number}`) < 0.6];
    return (isDated ? own : shuffled(own, "desk")).map(({ specimen, ...item }) => ({
      ...item,
      specimen: { ...specimen, ...(isLocal && onOneKernel(specimen)), ...(!isDated && { date: null }) },
    }));
  });
}

/**
 * Other work goes on around the code that crashes, but a file of fixes holds little of that. So patches that fix no known
 * bug are moved in time to just around each crash: `count` that change a file of its stacks, or else of its directory.
 */
export function bystanderDealer(patches: Item[]): (crash: Item, count: number) => Item[] {
  const changes = patches.flatMap((patch) => patch.specimen.files.map(({ path }) => ({ path, patch })));
  const [inFile, inDirectory] = [
    groupBy(changes, ({ path }) => path),
    groupBy(changes, ({ path }) => directoryOf(path)),
  ];
  return (crash, count) => {
    const guiltyFile = crash.specimen.crash?.guiltyFile ?? "?/";
    const files = signalFrames(crash.specimen.crash, "crash", "free")
      .slice(0, 10)
      .map(({ file }) => file ?? "");
    const near = [
      inFile.get(guiltyFile),
      unique(files).flatMap((file) => inFile.get(file) ?? []),
      inDirectory.get(directoryOf(guiltyFile)),
    ];
    const drawn = Array.from({ length: count }, (_, turn) => {
      const distant = (near[turn % near.length] ?? []).filter(
        ({ patch }) => Math.abs(timeOf(crash) - timeOf(patch)) > UNRELATED_DAYS * DAY_MS,
      );
      return distant[Math.floor(draw(`${turn}:${crash.id}`) * distant.length)]?.patch;
    });
    return unique(drawn.filter(isPresent)).map((patch) => {
      const date = new Date(timeOf(crash) + (90 * draw(crash.id + patch.id) - 30) * DAY_MS);
      return { ...patch, source: "bystander", specimen: { ...patch.specimen, date } };
    });
  };
}
