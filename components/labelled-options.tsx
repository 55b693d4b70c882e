import type { ReactNode } from "react";
import { Select } from "./ui/field";

type Choice = [value: string | number, label: string | { label: string }];
type Choices = Record<string, Choice[1]> | readonly (Choice | string)[];

/** The options of a select: values with their labels, or names that stand for themselves. */
export function Options({ of }: { of: Choices }): ReactNode {
  const choices: readonly (Choice | string)[] = Array.isArray(of) ? of : Object.entries(of);
  const pairs = choices.map((choice): Choice => (typeof choice === "string" ? [choice, choice] : choice));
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
