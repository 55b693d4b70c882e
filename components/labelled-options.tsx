import type { ReactNode } from "react";

/** The options of a select: values with their labels, or names that stand for themselves. */
export function Options({ of }: { of: Record<string, string | { label: string }> | readonly string[] }): ReactNode {
  const pairs = Array.isArray(of) ? of.map((name) => [name, name]) : Object.entries(of);
  return pairs.map(([value, label]) => (
    <option key={value} value={value}>
      {typeof label === "string" ? label : label.label}
    </option>
  ));
}
