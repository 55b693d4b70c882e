import { groupBy, unique } from "@/lib/collections";
import { type NameTable, stemOf } from "@/lib/crash/name-families";
import { namePatterns } from "@/lib/crash/name-patterns";
import { HELPER_HOMES, MACHINERY_HOMES } from "./helper-homes";
import type { Definition } from "./kernel-index";
import { nameTable } from "./name-table";

const FEWEST_CALLING_FOLDERS = 5;
const FAMILY = { fewestMembers: 6, purity: 0.85, mostWords: 2 };

function homeOf(homes: Record<string, string>): (file: string) => string | undefined {
  const tests = Object.entries(homes).map(([reason, paths]) => ({ reason, paths: namePatterns(paths) }));
  return (file) => tests.find(({ paths }) => paths.test(file))?.reason;
}

function folderOf(file: string): string {
  return file.split("/").slice(0, -1).slice(0, 2).join("/");
}

/** How many unrelated folders call each function, directly or through other shared code. */
function reachOf(definitions: Definition[], isShared: (file: string) => boolean): Map<string, Set<string>> {
  const shared = groupBy(
    definitions.filter(({ file }) => isShared(file)),
    ({ name }) => name,
  );
  const reach = new Map([...shared.keys()].map((name) => [name, new Set<string>()]));
  const spread = (name: string, folder: string, from: string): void => {
    const folders = reach.get(name);
    if (!folders || folders.has(folder) || folders.size >= FEWEST_CALLING_FOLDERS) return;
    folders.add(folder);
    const own = shared.get(name) ?? [];
    // Many files have a static function of one name.
    const meant = own.filter(({ file }) => file === from);
    for (const { calls, file } of meant.length > 0 ? meant : own)
      for (const callee of calls) spread(callee, folder, file);
  };
  for (const { file, calls } of definitions)
    if (!isShared(file)) for (const callee of calls) spread(callee, folderOf(file), file);
  return reach;
}

function helperTable(
  definitions: Definition[],
  homes: Record<string, string>,
  machinery: Record<string, string>,
): NameTable {
  const [home, machineryHome] = [homeOf(homes), homeOf(machinery)];
  const isHeader = (file: string): boolean => file.endsWith(".h");
  const sharedFiles = new Set(
    unique(definitions.map(({ file }) => file)).filter((file) => home(file) ?? isHeader(file)),
  );
  const reach = reachOf(definitions, (file) => sharedFiles.has(file));
  const reasonOf = ({ name, file }: Definition): string | undefined =>
    machineryHome(file) ??
    (sharedFiles.has(file) && (reach.get(name)?.size ?? 0) >= FEWEST_CALLING_FOLDERS ? home(file) : undefined);
  const reasons = new Map<string, string>();
  for (const [stem, namesakes] of groupBy(definitions, ({ name }) => stemOf(name))) {
    // A header elsewhere holds only a stub or a wrapper of the same function.
    const found = namesakes
      .map((one) => ({ ...one, reason: reasonOf(one) }))
      .filter(({ file, reason }) => reason ?? !isHeader(file));
    if (found.length === 0 || /^[A-Z_\d]+$/.test(stem)) continue;
    const generic = found.filter(({ reason }) => reason);
    const isOwnedElsewhere = found.some(
      ({ file, reason }) => !reason && !sharedFiles.has(file) && !file.startsWith("arch/"),
    );
    reasons.set(stem, isOwnedElsewhere ? "" : (generic[0]?.reason ?? ""));
  }
  return nameTable(reasons, FAMILY, () => true);
}

/** The generic helpers of a kernel, for each scope. */
export function findHelpers(definitions: Definition[]): Record<string, NameTable> {
  return Object.fromEntries(
    Object.entries(HELPER_HOMES).map(([scope, homes]) => [
      scope,
      helperTable(definitions, homes, scope === "always" ? MACHINERY_HOMES : {}),
    ]),
  );
}
