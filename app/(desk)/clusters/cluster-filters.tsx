import type { ReactNode } from "react";
import { InvolvementFilters } from "@/components/activity/team";
import { FilterSelect } from "@/components/labelled-options";
import { SubsystemOptions } from "@/components/subsystem-options";
import { Checkbox, Input } from "@/components/ui/field";
import { FilterBar } from "@/components/ui/filter-bar";
import { CRASH_TYPES } from "@/lib/crash/crash-types";
import type { ClusterQuery } from "@/lib/services/clusters/list-clusters";
import { formatDay } from "@/lib/text/dates";

export function ClusterFilters({ query }: { query: ClusterQuery }): ReactNode {
  return (
    <FilterBar>
      <Input
        name="q"
        type="search"
        aria-label="Filter"
        placeholder="Title, function or file"
        defaultValue={query.q}
        className="grow basis-48"
      />
      <Input
        name="subsystem"
        aria-label="Subsystem"
        placeholder="Subsystem"
        list="subsystem-filter"
        defaultValue={query.subsystem}
        className="w-32"
      />
      <SubsystemOptions id="subsystem-filter" />
      <FilterSelect name="type" label="Type" any="Any type" of={CRASH_TYPES} value={query.type} className="w-40" />
      <span className="flex items-center gap-1.5 text-muted">
        Seen
        <Input name="from" type="date" aria-label="Seen from" defaultValue={query.from && formatDay(query.from)} />
        to
        <Input name="to" type="date" aria-label="Seen until" defaultValue={query.to && formatDay(query.to)} />
      </span>
      <Checkbox name="reproducer" label="Has a reproducer" defaultChecked={query.reproducer} />
      <Checkbox name="recurrence" label="Came back" defaultChecked={query.recurrence} />
      <Checkbox name="needsBackport" label="Stable needs its fix" defaultChecked={query.needsBackport} />
      <InvolvementFilters assignee={query.assignee} watcher={query.watcher} />
    </FilterBar>
  );
}
