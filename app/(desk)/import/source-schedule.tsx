"use client";

import type { ComponentProps, ReactNode } from "react";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { Options } from "@/components/labelled-options";
import { Select } from "@/components/ui/field";

const SCHEDULES = new Map([
  [0, "On request"],
  [15, "Every 15 minutes"],
  [60, "Every hour"],
  [360, "Every 6 hours"],
  [1440, "Every day"],
  [10_080, "Every week"],
]);

export function ScheduleSelect({ minutes, ...props }: { minutes: number } & ComponentProps<"select">): ReactNode {
  return (
    <Select defaultValue={minutes} {...props}>
      <Options of={[...SCHEDULES]} />
      {!SCHEDULES.has(minutes) && <option value={minutes}>Every {minutes} minutes</option>}
    </Select>
  );
}

export function SourceSchedule({ id, name, minutes }: { id: number; name: string; minutes: number }): ReactNode {
  const { run } = useAction();
  const save = (intervalMinutes: number): void => run(() => callApi("PATCH /sources/{id}", { id, intervalMinutes }));
  return (
    <ScheduleSelect
      minutes={minutes}
      aria-label={`Schedule of ${name}`}
      onChange={(event) => save(Number(event.target.value))}
    />
  );
}
