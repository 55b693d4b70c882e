import { groupBy, unique } from "@/lib/collections";
import { type NameTable, stemOf } from "@/lib/crash/name-families";
import { subsystemOfPath } from "@/lib/subsystem/lookup";
import type { Definition } from "./kernel-index";
import { nameTable } from "./name-table";

const FAMILY = { fewestMembers: 25, purity: 0.95, mostWords: 2 };

/**
 * The subsystem of each family of functions, and of each function in `crashed` that its family does not give.
 * `crashed` has their files, which also settles what other kernels call them and which of two namesakes is meant.
 */
export function functionHomes(definitions: Definition[], crashed: Map<string, string>): NameTable {
  const homes = new Map<string, string>();
  const inSource = definitions.filter(({ file }) => file.endsWith(".c"));
  for (const [stem, namesakes] of groupBy(inSource, ({ name }) => stemOf(name))) {
    const [home = "", ...others] = unique(namesakes.map(({ file }) => subsystemOfPath(file)?.name ?? ""));
    homes.set(stem, others.length > 0 || home === "kernel" ? "" : home);
  }
  for (const [stem, file] of crashed) {
    const home = subsystemOfPath(file)?.name;
    if (!homes.get(stem) && home && home !== "kernel" && file.endsWith(".c")) homes.set(stem, home);
  }
  return nameTable(homes, FAMILY, (name) => crashed.has(name));
}
