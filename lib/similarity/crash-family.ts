import { classifyTitle } from "@/lib/crash/classify-title";
import type { CrashType } from "@/lib/crash/crash-types";

/** Crash types that one root cause tends to show as. A dangling pointer faults in many ways, but rarely leaks. */
const FAMILIES: CrashType[][] = [
  ["use-after-free", "invalid-free", "refcount", "object-debug", "list-corruption"],
  ["out-of-bounds"],
  ["page-fault", "protection-fault", "null-dereference", "invalid-access"],
  ["memory-corruption", "stack-overflow", "locking", "panic"],
  ["warning", "kernel-bug", "rust-panic"],
  ["undefined-behaviour", "trap"],
  ["deadlock"],
  ["atomic-sleep", "rcu-usage"],
  ["hung-task", "reference-leak"],
  ["lockup", "rcu-stall"],
  ["uninit-value", "info-leak"],
  ["data-race"],
  ["memory-leak"],
];

/** The first four are all ways to notice damaged memory. */
export const MEMORY_FAMILIES = 4;

/** The title decides, because a bug may have no report. A type in no family gets one past the last. */
export function familyOf(title: string): number {
  const { type } = classifyTitle(title);
  const family = FAMILIES.findIndex((types) => types.includes(type));
  return family < 0 ? FAMILIES.length : family;
}
