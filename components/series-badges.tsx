import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { FATES, type Fate } from "@/lib/fates/fate";
import { SERIES_STATES, type SeriesState, TURNED_DOWN_STATES, WAITING_STATES } from "@/lib/series/state";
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

const FATE_TONES: Record<Fate, Tone> = { merged: "good", partly_merged: "warn", not_merged: "bad", unknown: "neutral" };

export function FateBadge({ fate, reason }: { fate: Fate; reason?: string }): ReactNode {
  return (
    <Badge tone={FATE_TONES[fate]} title={reason}>
      {FATES[fate]}
    </Badge>
  );
}

type Standing = { state: SeriesState; fate: Fate; fateReason: string; stateReason?: string; stale: boolean };

/** How it ended where that is known, and else where its review stands. */
export function StandingBadge({ state, stateReason, fate, fateReason, stale }: Standing): ReactNode {
  const isSaidByState = state === "superseded" || (fate === "not_merged" && TURNED_DOWN_STATES.includes(state));
  if (fate !== "unknown" && !isSaidByState) return <FateBadge fate={fate} reason={fateReason} />;
  if (stale && WAITING_STATES.includes(state))
    return <Badge title="Long quiet, and nothing shows how it ended">Stale</Badge>;
  return <SeriesStateBadge state={state} reason={stateReason} />;
}

export function SeriesSubsystemBadge({ name }: { name: string }): ReactNode {
  return (
    <Link href={`/series?subsystem=${encodeURIComponent(name)}`}>
      <Badge className="hover:text-ink">{name}</Badge>
    </Link>
  );
}
