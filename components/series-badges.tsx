import Link from "next/link";
import type { ReactNode } from "react";
import { SERIES_STATES, type SeriesState } from "@/lib/series/state";
import { Badge, type Tone } from "./ui/badge";

const TONES: Partial<Record<SeriesState, Tone>> = {
  new: "accent",
  under_review: "accent",
  changes_requested: "warn",
  awaiting_upstream: "good",
  accepted: "good",
  rejected: "bad",
  desk_rejected: "bad",
  start_over: "bad",
};

export function SeriesStateBadge({ state, reason }: { state: SeriesState; reason?: string }): ReactNode {
  return (
    <Badge tone={TONES[state]} title={reason}>
      {SERIES_STATES[state]}
    </Badge>
  );
}

export function SeriesSubsystemBadge({ name }: { name: string }): ReactNode {
  return (
    <Link prefetch={false} href={`/series?subsystem=${encodeURIComponent(name)}`}>
      <Badge className="hover:text-ink">{name}</Badge>
    </Link>
  );
}
