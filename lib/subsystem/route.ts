import type { Crash, Frame } from "@/lib/crash/crash";
import { subsystemOfName, subsystemOfPath } from "./lookup";
import { SUBSYSTEMS } from "./subsystem-map";

/** `rule` says in words what matched. */
export type SubsystemMatch = { name: string; rule: string };

/** Layers that others are built on. A crash in one belongs to the caller, when the trace shows one. */
const BASE_LAYERS = new Set(["kernel", "fs", "mm", "kernfs", "iomap", "netfs", "arm", "rcu", "rust"]);
/** Every trace has some of these at its ends. */
const NEVER_THE_CALLER = new Set(["kernel", "arm", "riscv", "powerpc", "s390", "mips", "loongarch", "rcu", "rust"]);
const MOST_MATCHES = 3;

function distinct(matches: SubsystemMatch[]): SubsystemMatch[] {
  return matches.filter((match, index) => matches.findIndex(({ name }) => name === match.name) === index);
}

function matchPath(path: string, role: string): SubsystemMatch | null {
  const hit = subsystemOfPath(path);
  return hit && { name: hit.name, rule: `${role} ${path} matches ${hit.key}` };
}

function matchFrame(frame: Frame): SubsystemMatch | null {
  // Helpers from headers are inlined everywhere, and every protocol family is entered through socket.c.
  if (frame.file)
    return /^include\/|^net\/socket\.c$/.test(frame.file) ? null : matchPath(frame.file, `${frame.function} in`);
  const module = frame.module && subsystemOfName(frame.module);
  if (module) return { name: module.name, rule: `${frame.function} is in the module ${frame.module}` };
  const hit = subsystemOfName(frame.function);
  return hit && { name: hit.name, rule: `the function ${frame.function} starts with ${hit.key}` };
}

function matchStack(frames: Frame[]): SubsystemMatch[] {
  const seen = new Set<string>();
  return frames.flatMap((frame) => {
    const key = frame.file ?? frame.function;
    if (frame.noise || seen.has(key)) return [];
    seen.add(key);
    return matchFrame(frame) ?? [];
  });
}

/** The subsystems that should look at a crash, best first. */
export function routeCrash(crash: Crash): SubsystemMatch[] {
  const guilty = crash.guiltyFile ? matchPath(crash.guiltyFile, "the guilty file") : null;
  const [own = [], ...others] = crash.stacks
    .filter(({ kind }) => kind !== "related" && kind !== "lock")
    .map(({ frames }) => matchStack(frames));
  const inTrace = distinct([...(guilty ? [guilty] : []), ...own]);
  const callers = distinct([...inTrace, ...others.flat()]).filter(({ name }) => !NEVER_THE_CALLER.has(name));
  const specific = callers.filter(({ name }) => !BASE_LAYERS.has(name));
  const best = specific[0] ?? callers[0] ?? inTrace[0];
  if (!best) return [];
  const child = best.name === "net" ? own.find(({ name }) => SUBSYSTEMS[name]?.parent === "net") : undefined;
  return distinct([child ?? best, ...inTrace.slice(0, 1), ...specific]).slice(0, MOST_MATCHES);
}

/** For a bug that is known only by its title. */
export function routeFunction(name: string): SubsystemMatch[] {
  const match = matchFrame({ function: name, inline: false, noise: false });
  return match ? [match] : [];
}

/** The subsystems that a set of changed files belongs to: the one with most files first, the catch-all last. */
export function routePaths(paths: string[]): SubsystemMatch[] {
  const found = new Map<string, { match: SubsystemMatch; files: number }>();
  for (const path of new Set(paths)) {
    const match = matchPath(path, "the file");
    if (!match) continue;
    const entry = found.get(match.name) ?? { match, files: 0 };
    entry.files++;
    found.set(match.name, entry);
  }
  const weight = ({ match, files }: { match: SubsystemMatch; files: number }): number =>
    match.name === "kernel" ? 0 : files;
  return [...found.values()]
    .sort((a, b) => weight(b) - weight(a))
    .map(({ match, files }) => (files > 1 ? { ...match, rule: `${match.rule}, with ${files - 1} more` } : match));
}
