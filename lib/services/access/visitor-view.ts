import type { Actor } from "@/lib/services/actor";

// Bounded, so that a long run of word characters is not scanned again from each position.
const ADDRESS = /[\w.+-]{1,64}@(?:[a-z\d-]{1,63}\.){1,6}[a-z]{2,24}\b/gi;

function withoutAddresses(value: unknown): unknown {
  if (typeof value === "string") return value.includes("@") ? value.replace(ADDRESS, "(address hidden)") : value;
  if (Array.isArray(value)) return value.map(withoutAddresses);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value as object).map(([key, item]) => [key, withoutAddresses(item)]));
}

/** Hides every mail address from a visitor of a public installation, wherever in the data it stands. */
export function asSeenBy<Value>(actor: Actor, value: Value): Value {
  return actor.role === "visitor" ? (withoutAddresses(value) as Value) : value;
}
