"use client";

import type { ReactNode } from "react";
import { Impact, StatusBadge } from "@/components/cluster-badges";
import { PrivateBadge } from "@/components/privacy/private-badge";
import { Likelihood } from "@/components/suggestions/likelihood";
import { ReasonSummary } from "@/components/suggestions/reason-list";
import { InventedBadge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import { useRowCursor } from "@/components/ui/use-row-cursor";
import type { SuggestionView } from "@/lib/services/suggestions/describe-suggestions";

export function DuplicateList({
  suggestions,
  subsystems,
}: {
  suggestions: SuggestionView[];
  subsystems: string[];
}): ReactNode {
  useRowCursor();
  const scope = subsystems.length > 0 ? `&subsystems=${encodeURIComponent(subsystems.join(","))}` : "";
  return (
    <ul aria-label="Likely duplicates" className="divide-y">
      {suggestions.map(({ id, cluster, other, reasons, probability, basis }) => (
        <li
          key={id}
          className="flex flex-wrap items-start justify-between gap-x-4 gap-y-1 px-3 py-2 focus-within:bg-raised focus-within:shadow-[inset_3px_0_var(--color-accent)] hover:bg-raised/60"
        >
          <div className="wrap-anywhere min-w-0 grow basis-80">
            <Link
              href={`/compare?a=${cluster.id}&b=${other.id}${scope}`}
              data-row-link={id}
              className="block font-medium outline-none hover:text-accent"
            >
              {[cluster, other].map((side) => (
                <span key={side.id} className="block">
                  {side.title}{" "}
                  <span className="whitespace-nowrap font-normal text-muted text-xs">
                    #{side.id}, <Time at={side.firstSeenAt} />
                  </span>{" "}
                  {side.status !== "open" && <StatusBadge status={side.status} />}
                </span>
              ))}
            </Link>
            <div className="mt-0.5 text-muted text-xs">
              <ReasonSummary reasons={reasons} />
            </div>
          </div>
          <div className="flex flex-wrap items-center gap-2">
            {cluster.isSample && <InventedBadge />}
            <PrivateBadge of={cluster} />
            <Impact {...(other.impact > cluster.impact ? other : cluster)} />
            <Likelihood probability={probability} basis={basis} />
          </div>
        </li>
      ))}
    </ul>
  );
}
