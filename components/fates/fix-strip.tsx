import { clsx } from "clsx";
import { Check, Minus } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import { STAGES } from "@/lib/fates/sighting";
import { BRANCH_STANDINGS, type BranchStanding } from "@/lib/fates/whereabouts";
import type { FixTrail, ShownSighting } from "@/lib/services/fates/fix-trail";
import { formatDay } from "@/lib/text/dates";
import { SightingLink } from "./sighting-link";

const TONES: Record<BranchStanding, Tone> = { has: "good", needs: "bad", not_affected: "neutral", unknown: "neutral" };

function Step({ name, isReached, children }: { name: string; isReached: boolean; children: ReactNode }): ReactNode {
  return (
    <li className={clsx("min-w-24 flex-1 border-t-2 pt-1.5", isReached ? "border-good" : "border-dashed text-muted")}>
      <div className="flex items-center gap-1 whitespace-nowrap font-medium">
        {isReached ? <Check aria-hidden className="size-3.5 text-good" /> : <Minus aria-hidden className="size-3.5" />}
        {name}
      </div>
      <div className="text-muted text-xs">{children}</div>
    </li>
  );
}

/** A backport shows that mainline has a commit, but not since when. */
function detailOf({ release, commit, at, kind }: ShownSighting, isMainline: boolean): string {
  if (isMainline && commit) return [release, commit.slice(0, 12)].filter(Boolean).join(" · ");
  if (kind === "code") return "its code is there";
  return at && kind !== "backport" && kind !== "cited" ? formatDay(at) : "date unknown";
}

/** From the posting to the stable branches, each step with a link to what shows it. */
export function FixStrip({ trail: { patchCount, posted, steps, branches } }: { trail: FixTrail }): ReactNode {
  return (
    <div className="flex flex-col gap-2">
      <ol aria-label="Steps to mainline" className="flex flex-wrap gap-x-1 gap-y-2">
        <Step name={STAGES.posted} isReached={posted !== null}>
          {posted ? (
            <SightingLink href={`/series/${posted.postingId}?posting=${posted.postingId}`}>
              {formatDay(posted.at)}
            </SightingLink>
          ) : (
            "not seen"
          )}
        </Step>
        {steps.map(({ stage, count, shownBy }) => (
          <Step key={stage} name={STAGES[stage]} isReached={count > 0}>
            {count === 0 && "not seen"}
            {count > 0 && count < patchCount && `${count} of ${patchCount} · `}
            {shownBy && (
              <SightingLink href={shownBy.href}>
                {detailOf(shownBy, stage === "mainline" && patchCount === 1)}
              </SightingLink>
            )}
          </Step>
        ))}
      </ol>
      {branches.length > 0 && (
        <ul aria-label="Stable branches" className="flex flex-wrap items-center gap-x-3 gap-y-1 text-xs">
          {branches.map(({ name, standing, shownBy }) => (
            <li key={name} className="flex items-center gap-1">
              <Badge tone={TONES[standing]}>
                {name}: {BRANCH_STANDINGS[standing]}
              </Badge>
              {shownBy && (
                <SightingLink href={shownBy.href}>
                  {standing === "has" ? (shownBy.release ?? shownBy.commit?.slice(0, 12)) : "backport posted"}
                </SightingLink>
              )}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
