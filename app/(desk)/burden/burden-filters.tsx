import type { ReactNode } from "react";
import { FilterSelect, Options } from "@/components/labelled-options";
import { Input, Select } from "@/components/ui/field";
import { FilterBar } from "@/components/ui/filter-bar";
import { unique } from "@/lib/collections";
import { FATES } from "@/lib/cost/burden";
import type { BurdenFilter } from "@/lib/services/costs/burden-scope";
import { formatDay } from "@/lib/text/dates";
import { ALL, type BurdenView, PERIODS } from "./view";

export function SubsystemSelect({
  chosen = [],
  subsystems,
  children,
}: {
  chosen?: string[];
  subsystems: string[];
  children: ReactNode;
}): ReactNode {
  const value = chosen.join();
  return (
    <Select name="subsystem" aria-label="Subsystem" defaultValue={value} className="max-w-56">
      {children}
      <Options of={unique([...(value && value !== ALL ? [value] : []), ...subsystems])} />
    </Select>
  );
}

export function FateSelects({ filter: { fate, aiDisclosed } }: { filter: BurdenFilter }): ReactNode {
  const groups = { true: "Disclosed AI", false: "Undisclosed" };
  return (
    <>
      <FilterSelect name="fate" label="Fate" any="Any fate" of={FATES} value={fate} />
      <FilterSelect name="aiDisclosed" label="Disclosure" any="Disclosed or not" of={groups} value={aiDisclosed} />
    </>
  );
}

export function PostedBetween({ filter }: { filter: BurdenFilter }): ReactNode {
  return (
    <span className="flex flex-wrap items-center gap-2 text-muted">
      Posted
      <Input type="date" name="from" aria-label="Posted from" defaultValue={filter.from && formatDay(filter.from)} />
      to
      <Input type="date" name="to" aria-label="Posted to" defaultValue={filter.to && formatDay(filter.to)} />
    </span>
  );
}

/** For the pages of charts. A filter that a link has brought shows too, so that it can be cleared. */
export function BurdenFilters({
  view: { query, followed, report },
  hasSubsystem = true,
}: {
  view: BurdenView;
  hasSubsystem?: boolean;
}): ReactNode {
  return (
    <FilterBar>
      {hasSubsystem && (
        <SubsystemSelect
          chosen={followed.length === 0 && query.subsystem?.includes(ALL) ? [] : query.subsystem}
          subsystems={report.allSubsystems}
        >
          {followed.length > 0 && <option value="">My subsystems: {followed.join(", ")}</option>}
          <option value={followed.length > 0 ? ALL : ""}>All subsystems</option>
        </SubsystemSelect>
      )}
      {query.from || query.to ? (
        <PostedBetween filter={query} />
      ) : (
        <Select name="period" aria-label="Period" defaultValue={query.period}>
          <Options of={PERIODS} />
        </Select>
      )}
      {(!hasSubsystem || query.fate || query.aiDisclosed !== undefined) && <FateSelects filter={query} />}
    </FilterBar>
  );
}
