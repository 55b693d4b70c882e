import model from "./helpers.model.json" with { type: "json" };
import { type NameTable, nameLookup } from "./name-families";

/** Made by training/parser.ts: "always" for any crash, and a table for each kind of noise that has one. */
const TABLES: Record<string, NameTable> = model;

const LOOKUPS = new Map(Object.entries(TABLES).map(([scope, table]) => [scope, nameLookup(table)]));

/** Why a kernel's source shows a function, or its family, to be a generic helper. */
export function helperReason(name: string, scope: string): string | null {
  return LOOKUPS.get(scope)?.(name)?.value ?? null;
}
