export type AccessKind = "read" | "write" | "free";

export type CrashTypeInfo = {
  label: string;
  /** 0 to 100, by how much control over memory the bug may give. */
  impact: number;
  /** Replaces `impact` when the bad access is a write. */
  writeImpact?: number;
};

/** The keys are stored and appear in URLs, so they never change. */
export const CRASH_TYPES = {
  "use-after-free": { label: "Use after free", impact: 85, writeImpact: 100 },
  "out-of-bounds": { label: "Out of bounds", impact: 80, writeImpact: 95 },
  "invalid-free": { label: "Double or invalid free", impact: 90 },
  "memory-corruption": { label: "Memory corruption", impact: 88 },
  "invalid-access": { label: "Wild memory access", impact: 72, writeImpact: 87 },
  "list-corruption": { label: "List corruption", impact: 75 },
  refcount: { label: "Reference count", impact: 70 },
  "info-leak": { label: "Information leak", impact: 68 },
  "page-fault": { label: "Page fault", impact: 62, writeImpact: 78 },
  "protection-fault": { label: "Protection fault", impact: 60 },
  "uninit-value": { label: "Uninitialised value", impact: 58 },
  "stack-overflow": { label: "Stack overflow", impact: 57 },
  "object-debug": { label: "Object life cycle", impact: 56 },
  "null-dereference": { label: "NULL dereference", impact: 52, writeImpact: 55 },
  "kernel-bug": { label: "BUG assertion", impact: 48 },
  "rust-panic": { label: "Rust panic", impact: 47 },
  trap: { label: "CPU exception", impact: 46 },
  panic: { label: "Panic", impact: 45 },
  "undefined-behaviour": { label: "Undefined behaviour", impact: 40 },
  "data-race": { label: "Data race", impact: 38 },
  deadlock: { label: "Possible deadlock", impact: 35 },
  locking: { label: "Lock misuse", impact: 33 },
  "atomic-sleep": { label: "Sleep in atomic context", impact: 32 },
  "rcu-usage": { label: "RCU misuse", impact: 31 },
  warning: { label: "Warning", impact: 28 },
  described: { label: "Described in words", impact: 25 },
  "memory-leak": { label: "Memory leak", impact: 24 },
  "reference-leak": { label: "Reference leak", impact: 23 },
  lockup: { label: "Lockup", impact: 22 },
  "rcu-stall": { label: "RCU stall", impact: 20 },
  "hung-task": { label: "Hung task", impact: 18 },
  "out-of-memory": { label: "Out of memory", impact: 14 },
  other: { label: "Other", impact: 10 },
  "lost-machine": { label: "Machine lost or rebooted", impact: 8 },
  "fuzzer-failure": { label: "Fuzzer or build failure", impact: 2 },
} as const satisfies Record<string, CrashTypeInfo>;

export type CrashType = keyof typeof CRASH_TYPES;

/** Takes any string, since a stored type may come from another version of the parser. */
export function crashTypeInfo(type: string): CrashTypeInfo {
  return Object.hasOwn(CRASH_TYPES, type) ? CRASH_TYPES[type as CrashType] : CRASH_TYPES.other;
}

export function impactOf(type: string, access?: AccessKind | null): number {
  const info = crashTypeInfo(type);
  return access === "write" ? (info.writeImpact ?? info.impact) : info.impact;
}
