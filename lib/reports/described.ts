import { classifyTitle } from "@/lib/crash/classify-title";
import type { Crash } from "@/lib/crash/crash";
import { impactOf } from "@/lib/crash/crash-types";
import { subsystemOfName } from "@/lib/subsystem/lookup";
import { routeFunction, routePaths } from "@/lib/subsystem/route";
import type { SubsystemMatch } from "@/lib/subsystem/route-clues";
import { SUBSYSTEMS } from "@/lib/subsystem/subsystem-map";
import { DIAGNOSTIC } from "./is-report";
import { namedFiles, namedFunctions } from "./named-code";

export const DESCRIBED = "described";

const KERNEL_VERSION = /\b(?:linux|kernel)(?: version)?:? v?([2-9]\.\d{1,2}(?:\.\d{1,3})?(?:-rc\d)?)\b/i;

/** A description is kept as a log whose first line is its title. */
export function descriptionLog(title: string, text: string): Uint8Array {
  return Buffer.from(`${title.replace(/\s+/g, " ").trim()}\n\n${text}`);
}

/** A report in words, in the shape of a crash with no stacks. Its `frames` are the functions that it names. */
export function describedCrash(log: string): Crash {
  const end = log.indexOf("\n");
  const [title, text] = [log.slice(0, end), log.slice(end + 2)];
  const frames = namedFunctions(title, text);
  const files = namedFiles(log);
  return {
    title,
    altTitles: [],
    syzbotTitles: [],
    type: DESCRIBED,
    impact: impactOf(DIAGNOSTIC.test(title) ? "fuzzer-failure" : DESCRIBED),
    function: classifyTitle(title).type === "other" ? (frames[0] ?? null) : (classifyTitle(title).function ?? null),
    blameReason: "",
    frames,
    guiltyFile: files.find((file) => !file.startsWith("include/")) ?? files[0] ?? null,
    stacks: [],
    kernelVersion: KERNEL_VERSION.exec(log)?.[1] ?? null,
    architecture: null,
    taint: null,
    access: null,
    slabCache: null,
    locks: [],
    syscall: null,
    corrupted: false,
    problems: [],
    text,
    startLine: 1,
  };
}

/** "can: usb: …" and "net/smc: …" name their subsystem, the most exact one last. */
function routeByPrefix(title: string): SubsystemMatch | undefined {
  const words =
    /^(?:[\w/-]+: ?)+/
      .exec(title)?.[0]
      .toLowerCase()
      .match(/[\w-]+/g) ?? [];
  const names = words.flatMap((word) => (Object.hasOwn(SUBSYSTEMS, word) ? word : (subsystemOfName(word)?.name ?? [])));
  const name = names.find((one) => SUBSYSTEMS[one]?.parent) ?? names[0];
  return name ? { name, rule: "its title starts with that name" } : undefined;
}

export function routeDescription({ title, guiltyFile, frames }: Crash): SubsystemMatch | undefined {
  const byFile = guiltyFile && !guiltyFile.startsWith("include/") ? routePaths([guiltyFile])[0] : undefined;
  return byFile ?? routeByPrefix(title) ?? frames.filter((name) => title.includes(name)).flatMap(routeFunction)[0];
}
