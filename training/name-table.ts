import { groupBy } from "@/lib/collections";
import { keysOf, type NameTable } from "@/lib/crash/name-families";

export type FamilyRule = { fewestMembers: number; purity: number; mostWords: number };

function commonest(values: string[]): { value: string; share: number } {
  const [value = "", same = []] =
    [...groupBy(values, (each) => each)].sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
  return { value, share: same.length / values.length };
}

/**
 * The shortest table that gives the names their values, "" being none. A family whose members nearly all agree is one
 * key, which then also holds for members that other kernels have. `isWorthListing` picks the exceptions that are kept.
 */
export function nameTable(
  values: Map<string, string>,
  rule: FamilyRule,
  isWorthListing: (name: string) => boolean,
): NameTable {
  const members = new Map<string, string[]>();
  for (const [name, value] of values) {
    for (const family of keysOf(name).slice(1).slice(-rule.mostWords)) {
      const known = members.get(family);
      if (known) known.push(value);
      else members.set(family, [value]);
    }
  }
  const table = new Map<string, string>();
  const inherited = (key: string): string =>
    keysOf(key)
      .map((wider) => table.get(wider))
      .find((value) => value !== undefined) ?? "";
  for (const [family, all] of [...members].sort(([a], [b]) => a.length - b.length)) {
    if (all.length < rule.fewestMembers) continue;
    const { value, share } = commonest(all);
    if (share >= rule.purity && value !== inherited(family)) table.set(family, value);
  }
  for (const [name, value] of values) if (value !== inherited(name) && isWorthListing(name)) table.set(name, value);
  const byValue = groupBy([...table].sort(), ([, value]) => value);
  return Object.fromEntries([...byValue].map(([value, entries]) => [value, entries.map(([key]) => key).join(" ")]));
}
