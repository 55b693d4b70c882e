import type { ReactNode } from "react";
import { Options } from "@/components/labelled-options";
import { Checkbox, Input, Select } from "@/components/ui/field";
import { FilterBar } from "@/components/ui/filter-bar";
import { FATES } from "@/lib/cost/burden";
import type { BurdenFilter } from "@/lib/services/costs/burden-rows";
import { formatDay } from "@/lib/text/dates";

export function BurdenFilters({ filter, subsystems }: { filter: BurdenFilter; subsystems: string[] }): ReactNode {
  return (
    <FilterBar>
      <Select name="subsystem" aria-label="Subsystem" defaultValue={filter.subsystem ?? ""}>
        <option value="">All subsystems</option>
        <Options of={subsystems} />
      </Select>
      <Select name="fate" aria-label="Fate" defaultValue={filter.fate ?? ""}>
        <option value="">Any fate</option>
        <Options of={FATES} />
      </Select>
      <Select name="aiDisclosed" aria-label="Disclosure" defaultValue={String(filter.aiDisclosed ?? "")}>
        <option value="">Disclosed or not</option>
        <Options of={{ true: "Disclosed AI", false: "Undisclosed" }} />
      </Select>
      <span className="flex flex-wrap items-center gap-2 text-muted">
        Posted
        <Input type="date" name="from" aria-label="Posted from" defaultValue={filter.from && formatDay(filter.from)} />
        to
        <Input type="date" name="to" aria-label="Posted to" defaultValue={filter.to && formatDay(filter.to)} />
      </span>
      <Checkbox name="queued" label="Waiting only" defaultChecked={filter.queued} />
    </FilterBar>
  );
}
