import type { ReactNode } from "react";
import { Select } from "./ui/field";

type Choices = Record<string, string | { label: string }> | readonly string[];

/** The options of a select: values with their labels, or names that stand for themselves. */
export function Options({ of }: { of: Choices }): ReactNode {
  const pairs = Array.isArray(of) ? of.map((name) => [name, name]) : Object.entries(of);
  return pairs.map(([value, label]) => (
    <option key={value} value={value}>
      {typeof label === "string" ? label : label.label}
    </option>
  ));
}

type FilterProps = {
  name: string;
  label: string;
  any: string;
  of: Choices;
  value?: string | boolean;
  className?: string;
};

/** For a `FilterBar`. `any` labels the choice that does not filter. */
export function FilterSelect({ label, any, of, value = "", ...props }: FilterProps): ReactNode {
  return (
    <Select aria-label={label} defaultValue={String(value)} {...props}>
      <option value="">{any}</option>
      <Options of={of} />
    </Select>
  );
}
