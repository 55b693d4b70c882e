import { nameLookup } from "@/lib/crash/name-families";
import { remembering } from "@/lib/text/remembering";
import functions from "./functions.model.json" with { type: "json" };
import { SUBSYSTEMS } from "./subsystem-map";

/** `key` is the entry of the map that matched. */
export type Hit = { name: string; key: string };

function indexBy(field: "paths" | "names"): Map<string, string> {
  return new Map(
    Object.entries(SUBSYSTEMS).flatMap(([name, subsystem]) =>
      (subsystem[field]?.trim().split(/\s+/) ?? []).map((key): [string, string] => [key, name]),
    ),
  );
}

const BY_PATH = indexBy("paths");
const BY_NAME = indexBy("names");
const PATH_LENGTHS = [...new Set([...BY_PATH.keys()].map((key) => key.length))].sort((a, b) => b - a);

export const subsystemOfPath: (path: string) => Hit | null = remembering((path) => {
  for (const length of PATH_LENGTHS) {
    const name = length <= path.length && BY_PATH.get(path.slice(0, length));
    if (name) return { name, key: path.slice(0, length) };
  }
  return null;
});

const MOST_WORDS = 3;

/** Looks a function or module up by its first words, the most words first. */
export const subsystemOfName: (symbol: string) => Hit | null = remembering((symbol) => {
  const words = symbol.split(/[_-]/).filter(Boolean);
  for (let count = Math.min(words.length, MOST_WORDS); count > 0; count--) {
    const key = words.slice(0, count).join("_");
    const name = BY_NAME.get(key);
    if (name) return { name, key };
  }
  return null;
});

const functionHome = nameLookup(functions);

/** Where a kernel's source defines a function, or nearly all of its family. */
export const subsystemOfFunction: (name: string) => Hit | null = remembering((name) => {
  const home = functionHome(name);
  return home && { name: home.value, key: home.key };
});

/** A subsystem's main folder, which stands for it when a report names no file. */
export function homeFolder(name: string): string | null {
  const [first] = Object.hasOwn(SUBSYSTEMS, name) ? (SUBSYSTEMS[name]?.paths.split(/\s/) ?? []) : [];
  return first ?? null;
}
