"use client";

import type { ReactNode } from "react";
import { useHandOver } from "@/components/activity/use-hand-over";
import { DeskResultBadge } from "@/components/desk-result-badge";
import { OverruleForm } from "@/components/fates/overrule-form";
import { PrivateBadge } from "@/components/privacy/private-badge";
import { SeriesSubsystemBadge, StandingBadge } from "@/components/series-badges";
import { Badge, InventedBadge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { type Columns, column, DataTable, numeric } from "@/components/ui/data-table";
import { CommandButtons, DialogButton } from "@/components/ui/dialog";
import { Link } from "@/components/ui/link";
import type { Sorting } from "@/components/ui/sort-header";
import { Time } from "@/components/ui/time";
import { type Selection, useSelection } from "@/components/ui/use-selection";
import { POSTING_KINDS } from "@/lib/fates/series-fate";
import type { Item } from "@/lib/services/activity/items";
import type { SeriesListItem } from "@/lib/services/series/list-series";
import { formatCount } from "@/lib/text/count";

const SUBSYSTEMS_SHOWN = 3;
const WIDE_ONLY = { className: "max-lg:hidden" };
const ROW = "focus-within:bg-raised/60 hover:bg-raised/60";

function TitleCell({ series }: { series: SeriesListItem }): ReactNode {
  const { id, title, authorName, authorAddress, subsystems, clusterIds, deskCheck } = series;
  return (
    <>
      <Link data-row-link={id} href={`/series/${id}`} className="wrap-anywhere font-medium hover:underline">
        {title}
      </Link>
      <div className="mt-0.5 flex flex-wrap items-center gap-1.5 text-muted text-xs">
        <span className="wrap-anywhere">{authorName || authorAddress}</span>
        {subsystems.slice(0, SUBSYSTEMS_SHOWN).map((name) => (
          <SeriesSubsystemBadge key={name} name={name} />
        ))}
        {subsystems.length > SUBSYSTEMS_SHOWN && (
          <Badge title={subsystems.join(", ")}>+{subsystems.length - SUBSYSTEMS_SHOWN}</Badge>
        )}
        {series.kind !== "patches" && <Badge>{POSTING_KINDS[series.kind]}</Badge>}
        {clusterIds.length > 0 && <Badge tone="accent">Candidate fix</Badge>}
        {series.aiDisclosed && <Badge>AI disclosed</Badge>}
        {!series.complete && <Badge tone="warn">Incomplete</Badge>}
        {series.kind !== "pull_request" && deskCheck && deskCheck !== "pass" && (
          <DeskResultBadge named result={deskCheck} />
        )}
        {series.isSample && <InventedBadge />}
        <PrivateBadge of={series} />
      </div>
    </>
  );
}

function SelectionBar({ selected, targets, clear }: Selection<SeriesListItem>): ReactNode {
  const ids = selected.map(({ id }) => id);
  const items = (): Item[] => targets().map(({ id }) => ({ kind: "series", id }));
  const { commands, dialog } = useHandOver(items, { canAssign: true, onDone: clear });
  if (ids.length === 0) return dialog;
  return (
    <div className="sticky bottom-0 flex flex-wrap items-center gap-2 border-t bg-surface px-3 py-2">
      <span className="font-medium">{ids.length} selected</span>
      <DialogButton small label="Set fate" shortcut="f" title={`Say how ${ids.length} series ended`}>
        <OverruleForm ids={ids} onDone={clear} />
      </DialogButton>
      <CommandButtons small commands={commands} />
      {dialog}
      <Button small variant="quiet" onClick={clear}>
        Clear
      </Button>
    </div>
  );
}

type SeriesTableProps = { items: SeriesListItem[]; sorting: Sorting; canDecide: boolean };

export function SeriesTable({ items, sorting, canDecide }: SeriesTableProps): ReactNode {
  const selection = useSelection(items, ({ id }) => id, canDecide);
  const columns: Columns<SeriesListItem> = [
    canDecide &&
      column({ heading: <input {...selection.allBox} /> }, (series) => (
        <input {...selection.boxOf(series)} aria-label={`Select ${series.title}`} />
      )),
    column({ heading: "Series", sortAs: "title", firstOrder: "asc", cellClass: "w-full" }, (series) => (
      <TitleCell series={series} />
    )),
    column("State", (series) => <StandingBadge {...series} />),
    numeric({ heading: "Version", sortAs: "version", ...WIDE_ONLY }, ({ version }) => `v${version}`),
    numeric(
      { heading: "Patches reviewed", sortAs: "patches", ...WIDE_ONLY },
      (series) => `${series.reviewedPatchCount} of ${series.patchCount}`,
    ),
    numeric({ heading: "Lines", sortAs: "lines", ...WIDE_ONLY }, ({ lines }) => formatCount(lines)),
    numeric({ heading: "Replies", sortAs: "replies", ...WIDE_ONLY }, ({ replyCount }) => formatCount(replyCount)),
    numeric({ heading: "First posted", sortAs: "posted", ...WIDE_ONLY, cellClass: "text-muted" }, (series) => (
      <Time at={series.firstPostedAt} />
    )),
    numeric(
      { heading: "Last activity", sortAs: "activity", className: "max-sm:hidden", cellClass: "text-muted" },
      (series) => <Time at={series.lastActivityAt} />,
    ),
  ];
  return (
    <>
      <DataTable label="Series" rows={items} rowKey="id" rowClass={ROW} columns={columns} sorting={sorting} />
      {canDecide && <SelectionBar {...selection} />}
    </>
  );
}
