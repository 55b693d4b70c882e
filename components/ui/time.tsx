import type { ReactNode } from "react";
import { formatDay, formatTime } from "@/lib/text/dates";

/** A UTC day, with the time on hover, or in full with `exact`. */
export function Time({ at, exact }: { at: Date | string; exact?: boolean }): ReactNode {
  return (
    <time dateTime={new Date(at).toISOString()} title={formatTime(at)} className="whitespace-nowrap tabular-nums">
      {exact ? formatTime(at) : formatDay(at)}
    </time>
  );
}
