/** What is known of functions by name. A key that ends in "_" stands for every name that starts with it. */
export type NameTable = Record<string, string>;

/** A name without what wrappers and allocation profiling add to it. */
export function stemOf(name: string): string {
  return name.replace(/^_+/, "").replace(/_noprof$/, "");
}

/** A name's own key, and then its families' from the narrowest. */
export function keysOf(name: string): string[] {
  const stem = stemOf(name);
  const keys = [stem];
  for (let end = stem.lastIndexOf("_"); end > 0; end = stem.lastIndexOf("_", end - 1))
    keys.push(stem.slice(0, end + 1));
  return keys;
}

/** Looks names up in a table that gives each value its space-separated keys. */
export function nameLookup(table: NameTable): (name: string) => { value: string; key: string } | null {
  const values = new Map(Object.entries(table).flatMap(([value, keys]) => keys.split(" ").map((key) => [key, value])));
  return (name) => {
    for (const key of keysOf(name)) {
      const value = values.get(key);
      if (value !== undefined) return value === "" ? null : { value, key };
    }
    return null;
  };
}
