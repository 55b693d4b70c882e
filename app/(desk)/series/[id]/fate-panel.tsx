import type { ReactNode } from "react";
import { ApiButton } from "@/components/api/api-form";
import { FixStrip } from "@/components/fates/fix-strip";
import { OverruleForm } from "@/components/fates/overrule-form";
import { SightingLink } from "@/components/fates/sighting-link";
import { FateBadge } from "@/components/series-badges";
import { Badge } from "@/components/ui/badge";
import { DialogButton } from "@/components/ui/dialog";
import { Panel } from "@/components/ui/page";
import { FATES } from "@/lib/fates/fate";
import { POSTING_KINDS, type PostingKind } from "@/lib/fates/series-fate";
import { STALE_DAYS } from "@/lib/series/queue";
import { can } from "@/lib/services/actor";
import type { PatchFate, PostingFate, RelatedSeries } from "@/lib/services/fates/get-fate";
import { countOf } from "@/lib/text/count";
import { formatDay } from "@/lib/text/dates";
import type { SectionProps } from "./section";

const MOST_SIGHTINGS = 12;
const FEW_RELATED = 5;
const MOST_PATCHES = 40;

function PatchSightings({ patch: { number, title, fate, sightings } }: { patch: PatchFate }): ReactNode {
  // A commit that many fixes cite would bury the sightings that say more.
  const isRepeat = (index: number): boolean =>
    sightings[index]?.kind === "cited" && sightings.findIndex(({ kind }) => kind === "cited") < index;
  const shown = sightings.filter((_, index) => !isRepeat(index)).slice(0, MOST_SIGHTINGS);
  return (
    <li>
      <div className="flex items-start justify-between gap-2">
        <span className="wrap-anywhere">
          {number > 0 && `${number}. `}
          {title}
        </span>
        <FateBadge fate={fate} />
      </div>
      <ul className="ml-1 border-l pl-3 text-muted text-xs">
        {shown.map(({ label, href, at, commit, release, from, quote, matchedBy }) => (
          <li key={`${label} ${commit} ${href}`} className="wrap-anywhere">
            <SightingLink href={href}>{label}</SightingLink>
            {[at && formatDay(at), commit?.slice(0, 12), release, from, quote && `“${quote}”`, matchedBy]
              .filter(Boolean)
              .map((part) => ` · ${part}`)
              .join("")}
          </li>
        ))}
        {sightings.length > shown.length && <li>and {sightings.length - shown.length} more</li>}
      </ul>
    </li>
  );
}

function Related({ related, kind }: { related: RelatedSeries[]; kind: PostingKind }): ReactNode {
  if (related.length === 0) return null;
  return (
    <details open={related.length <= FEW_RELATED || kind === "pull_request"}>
      <summary className="cursor-pointer text-muted text-xs">
        {kind === "pull_request" ? "It carries patches that are in" : "Its patches are also in"}{" "}
        {countOf(related.length, "other series", "other series")}
      </summary>
      <ul className="mt-1 flex max-h-56 flex-col gap-0.5 overflow-y-auto">
        {related.map(({ id, title, kind: theirs, labels, authorName, postedAt }) => (
          <li key={id} className="wrap-anywhere">
            {theirs !== "patches" && (
              <Badge className="mr-1">
                {[POSTING_KINDS[theirs], ...(theirs === "backport" ? labels : [])].join(" ")}
              </Badge>
            )}
            <SightingLink href={`/series/${id}?posting=${id}`}>{title}</SightingLink>{" "}
            <span className="text-muted text-xs">
              {authorName}, {formatDay(postedAt)}
            </span>
          </li>
        ))}
      </ul>
    </details>
  );
}

function describeFate({ fate, reason, stale, overruling }: PostingFate): string {
  if (stale && !overruling)
    return `Unknown. It left the queue after ${STALE_DAYS} quiet days, and may have merged unannounced.`;
  return `${FATES[fate]}: ${reason}${overruling ? ` on ${formatDay(overruling.decidedAt)}` : ""}.${overruling?.note ? ` “${overruling.note}”` : ""}`;
}

/** While nothing is known of a live series, there is nothing to draw. */
export function hasFateToShow({ fate, stale, overruling, patches, related }: PostingFate): boolean {
  return (
    fate !== "unknown" ||
    stale ||
    overruling !== null ||
    related.length > 0 ||
    patches.some(({ sightings }) => sightings.length > 0)
  );
}

export function OverruleButton({ section }: { section: SectionProps }): ReactNode {
  if (!can(section.viewer.actor, "maintainer")) return null;
  return (
    <DialogButton label="Set fate" shortcut="f" title="Say how this series ended">
      <OverruleForm ids={[section.seriesId]} />
    </DialogButton>
  );
}

export function FatePanel({
  section,
  fate,
  kind,
}: {
  section: SectionProps;
  fate: PostingFate;
  kind: PostingKind;
}): ReactNode {
  const { overruling, patches, related, trail } = fate;
  const merged = patches.filter((patch) => patch.fate === "merged").length;
  const undo = overruling && can(section.viewer.actor, "maintainer") && (
    <ApiButton
      small
      variant="quiet"
      route="POST /fate-decisions/{id}/undo"
      input={{ id: overruling.id, seriesId: section.seriesId }}
      done="Undone."
    >
      Undo
    </ApiButton>
  );
  const hasSightings = patches.some(({ sightings }) => sightings.length > 0);
  return (
    <Panel
      id="fate"
      title="Fate"
      description={<span className="wrap-anywhere">{describeFate(fate)}</span>}
      actions={undo}
    >
      {(hasSightings || related.length > 0) && (
        <div className="flex flex-col gap-2">
          {merged > 0 && kind !== "pull_request" && <FixStrip trail={trail} />}
          {hasSightings && (
            <details open={fate.fate !== "merged" && patches.length <= FEW_RELATED}>
              <summary className="cursor-pointer text-muted text-xs">
                Sightings{patches.length > 1 && `: ${merged} of this version's ${patches.length} patches merged`}
              </summary>
              <ul className="mt-1 flex flex-col gap-2">
                {patches.slice(0, MOST_PATCHES).map((patch) => (
                  <PatchSightings key={patch.number} patch={patch} />
                ))}
                {patches.length > MOST_PATCHES && <li>and {patches.length - MOST_PATCHES} more</li>}
              </ul>
            </details>
          )}
          <Related related={related} kind={kind} />
        </div>
      )}
    </Panel>
  );
}
