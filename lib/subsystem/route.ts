import { groupBy, isPresent, unique } from "@/lib/collections";
import type { Crash, Frame } from "@/lib/crash/crash";
import { subsystemOfFunction, subsystemOfName, subsystemOfPath } from "./lookup";
import weights from "./route.model.json" with { type: "json" };
import { contendersOf, type SubsystemMatch, scoreOf } from "./route-clues";
import { SUBSYSTEMS } from "./subsystem-map";

const WEIGHTS = new Map<string, number>(Object.entries(weights));

/** Layers that others are built on. A crash in one belongs to the caller, when the trace shows one. */
const BASE_LAYERS = new Set(["kernel", "fs", "mm", "kernfs", "iomap", "netfs", "arm", "rcu", "rust"]);
/** Every trace has some of these at its ends. */
const NEVER_THE_CALLER = new Set(["kernel", "arm", "riscv", "powerpc", "s390", "mips", "loongarch", "rcu", "rust"]);
/** These call into drivers of every kind, and so say nothing about code that is not known. */
const CALLS_ANYONE = new Set([
  ...BASE_LAYERS,
  ...NEVER_THE_CALLER,
  "pci",
  "pm",
  "acpi",
  "modules",
  "io-uring",
  "trace",
  "perf",
]);
const CATCH_ALL = "kernel";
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
  const home = subsystemOfFunction(frame.function);
  if (home && !home.key.endsWith("_")) return { name: home.name, rule: `the kernel defines ${frame.function} there` };
  const hit = subsystemOfName(frame.function) ?? home;
  return hit && { name: hit.name, rule: `the function ${frame.function} starts with ${hit.key}` };
}

function matchStack(frames: Frame[]): SubsystemMatch[] {
  const seen = new Set<string>();
  const matches: SubsystemMatch[] = [];
  for (const frame of frames) {
    const key = frame.file ?? frame.function;
    if (frame.noise || seen.has(key)) continue;
    seen.add(key);
    const match = matchFrame(frame);
    if (match) matches.push(match);
  }
  return matches;
}

function isOfUnknownCode({ guiltyFile, stacks, function: name }: Crash): boolean {
  if (guiltyFile) {
    const name = subsystemOfPath(guiltyFile)?.name;
    return !name || (name === CATCH_ALL && /^drivers\/(?!base\/)/.test(guiltyFile));
  }
  const blamed = stacks.flatMap(({ frames }) => frames).find((frame) => frame.blamed);
  return name !== null && matchFrame(blamed ?? { function: name, inline: false, noise: false }) === null;
}

/** By the guilty file and its callers alone. */
export function routeByRules(crash: Crash): SubsystemMatch[] {
  const guilty = crash.guiltyFile ? matchPath(crash.guiltyFile, "the guilty file") : null;
  const isUnknown = isOfUnknownCode(crash);
  const [own = [], ...others] = crash.stacks
    .filter(({ kind }) => kind !== "related" && kind !== "lock")
    .map(({ frames }) => matchStack(frames).filter(({ name }) => !isUnknown || !CALLS_ANYONE.has(name)));
  const inTrace = distinct([...(guilty ? [guilty] : []), ...own]);
  const callers = distinct([...inTrace, ...others.flat()]).filter(({ name }) => !NEVER_THE_CALLER.has(name));
  const specific = callers.filter(({ name }) => !BASE_LAYERS.has(name));
  const best = specific[0] ?? (guilty ? callers[0] : undefined) ?? inTrace[0];
  if (!best) return [];
  const child = best.name === "net" ? own.find(({ name }) => SUBSYSTEMS[name]?.parent === "net") : undefined;
  return distinct([child ?? best, ...inTrace.slice(0, 1), ...specific]).slice(0, MOST_MATCHES);
}

/** The subsystems that should look at a crash, best first. With file names to go by, every clue in it is weighed. */
export function routeCrash(crash: Crash): SubsystemMatch[] {
  const matches = routeByRules(crash);
  const [chosen] = matches;
  if (!chosen || !crash.guiltyFile || !crash.stacks.some(({ frames }) => frames.some(({ file }) => file)))
    return matches;
  const scored = contendersOf(crash, crash.guiltyFile, chosen).map((one) => ({ ...one, score: scoreOf(one, WEIGHTS) }));
  const { name, rule } = scored.reduce((best, one) => (one.score > best.score ? one : best));
  if (name === chosen.name) return matches;
  return distinct([{ name, rule: `${rule}, and syzbot files such crashes there` }, ...matches]).slice(0, MOST_MATCHES);
}

/** For a bug that is known only by its title. */
export function routeFunction(name: string): SubsystemMatch[] {
  const match = matchFrame({ function: name, inline: false, noise: false });
  return match ? [match] : [];
}

/** Manuals, bindings, boards' device trees and tests are about code that lives elsewhere. */
const ACCOMPANIES_CODE =
  /^(?:Documentation|tools\/testing|samples|include\/dt-bindings)\/|\/boot\/dts\/|^MAINTAINERS$|^\.mailmap$/;
/** They are filed in folders named after that code. */
const ABOUT_CODE =
  /^(?:tools\/testing\/selftests(?:\/drivers)?|Documentation\/devicetree\/bindings|Documentation(?:\/(?:admin-guide|driver-api|userspace-api|filesystems))?|samples|tools)\/([A-Za-z][\w-]*)\//;
const BINDINGS = "Documentation/devicetree/bindings/";
const OWN_FOLDER = /^(?:drivers|kernel)\/([A-Za-z][\w-]*)\//;

/** Patches touch far more of the tree than crashes do, so a folder that the map lacks is named after itself. */
function matchChangedFile(path: string): SubsystemMatch | null {
  const driver = path.startsWith(BINDINGS) ? subsystemOfPath(path.replace(BINDINGS, "drivers/")) : null;
  if (driver && driver.name !== CATCH_ALL)
    return { name: driver.name, rule: `the binding ${path} is for ${driver.key}` };
  const mapped = matchPath(path, "the file");
  if (mapped && mapped.name !== CATCH_ALL) return mapped;
  const [folder, topic] = ABOUT_CODE.exec(path) ?? OWN_FOLDER.exec(path) ?? [];
  if (!topic) return mapped;
  const known = ["", "drivers/", "kernel/", "net/", "fs/"].map((parent) => subsystemOfPath(`${parent}${topic}/`));
  const name = known.find((hit) => hit?.key.endsWith(`${topic}/`) && hit.name !== CATCH_ALL)?.name;
  const isManual = path.startsWith("Documentation/") && !path.startsWith(BINDINGS);
  if (isManual && !name) return { name: "doc", rule: `the file ${path} is a manual` };
  return {
    name: name ?? topic.toLowerCase().replaceAll("_", "-").slice(0, 40),
    rule: `the file ${path} is in ${folder}`,
  };
}

export const isCode = (path: string): boolean => !ACCOMPANIES_CODE.test(path);

/** The subsystems of a set of changed files, the one with most files first. What accompanies code counts only alone. */
export function routePaths(paths: string[]): SubsystemMatch[] {
  const matches = unique(paths.some(isCode) ? paths.filter(isCode) : paths)
    .map(matchChangedFile)
    .filter(isPresent);
  const specific = matches.filter(({ name }) => name !== CATCH_ALL);
  return [...groupBy(specific.length > 0 ? specific : matches, ({ name }) => name)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([name, [first, ...more]]) => ({
      name,
      rule: `${first?.rule}${more.length > 0 ? `, with ${more.length} more` : ""}`,
    }));
}
