import { groupBy, isPresent } from "@/lib/collections";
import type { Crash } from "@/lib/crash/crash";
import { subsystemOfName, subsystemOfPath } from "./lookup";
import { SUBSYSTEMS } from "./subsystem-map";

/** `rule` says in words what matched. */
export type SubsystemMatch = { name: string; rule: string };

/** A subsystem that a crash points at, and how. The clues' names are the keys of route.model.json. */
export type Contender = SubsystemMatch & { clues: Map<string, number> };

const LAYERS = ["fs", "mm", "kernel", "block", "net", "usb"];
const HELD_LOCK = /, at: (\S{1,200}) (\S{1,200}\.c):/g;
const OPENING_WORD = /^(?:Workqueue: )?([A-Za-z]\w{1,40})(?:-fs)?[ :(]/gm;

function layerOf(name: string): string {
  return LAYERS.includes(name) ? name : (SUBSYSTEMS[name]?.parent ?? "other");
}

/** Every subsystem that a symbolized crash mentions. `chosen` is where its guilty file and callers send it. */
export function contendersOf(crash: Crash, guiltyFile: string, chosen: SubsystemMatch): Contender[] {
  const contenders = new Map<string, Contender>();
  const folder = guiltyFile.split("/").slice(0, -1).slice(0, 3).join("/");
  const cluesOfName = (name: string): string[] => [
    `is ${name}`,
    `${chosen.name} to ${name}`,
    `layer ${layerOf(chosen.name)} to ${layerOf(name)}`,
    `${folder}/ to ${name}`,
    `${guiltyFile} to ${name}`,
  ];
  const note = (name: string | undefined, rule: string, clue: string, value = 1): void => {
    if (!name) return;
    const contender = contenders.get(name) ?? { name, rule, clues: new Map(cluesOfName(name).map((key) => [key, 1])) };
    contenders.set(name, contender);
    contender.clues.set(clue, value).set(`${clue} in ${layerOf(name)}`, value);
  };
  note(chosen.name, chosen.rule, "chosen");
  note(subsystemOfPath(guiltyFile)?.name, `the guilty file is ${guiltyFile}`, "guilty");
  if (guiltyFile.includes("usb")) note("usb", `the guilty file ${guiltyFile} is a USB driver's`, "usb driver");
  for (const [kind, stacks] of groupBy(crash.stacks, (stack) => stack.kind)) {
    const frames = stacks.flatMap(({ frames }) =>
      frames.map((frame) => {
        const hit =
          frame.file && !frame.noise && !frame.file.startsWith("include/") ? subsystemOfPath(frame.file) : null;
        return hit && { name: hit.name, frame };
      }),
    );
    for (const [rank, [name, own]] of [...groupBy(frames.filter(isPresent), (hit) => hit.name)].entries()) {
      const rule = `${own[0]?.frame.function} in ${own[0]?.frame.file} is in the ${kind} stack`;
      note(name, rule, kind);
      note(name, rule, `${kind} rank`, 1 / (rank + 1));
      note(name, rule, `${kind} frames`, Math.log1p(own.length) / 2);
    }
  }
  for (const [, holder, file = ""] of crash.text.matchAll(HELD_LOCK))
    note(subsystemOfPath(file)?.name, `${holder} in ${file} holds a lock`, "lock holder");
  for (const [, word = ""] of crash.text.matchAll(OPENING_WORD))
    note(subsystemOfName(word.toLowerCase())?.name, `the report mentions ${word}`, "mentioned");
  note(SUBSYSTEMS[chosen.name]?.parent, `${chosen.name} is a part of it, and ${chosen.rule}`, "parent");
  return [...contenders.values()];
}

export function scoreOf({ clues }: Contender, weights: Map<string, number>): number {
  let score = 0;
  for (const [clue, value] of clues) score += value * (weights.get(clue) ?? 0);
  return score;
}
