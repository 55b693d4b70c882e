"use client";

import type { ReactNode } from "react";
import { useHandOver } from "@/components/activity/use-hand-over";
import { DeskResultBadge } from "@/components/desk-result-badge";
import { OverruleForm } from "@/components/fates/overrule-form";
import { PrivateBadge } from "@/components/privacy/private-badge";
import { SeriesSubsystemBadge, StandingBadge } from "@/components/series-badges";
import { Badge, InventedBadge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { CommandButtons, DialogButton } from "@/components/ui/dialog";
import { Link } from "@/components/ui/link";
import { SortHeader, type Sorting } from "@/components/ui/sort-header";
import { Table, Td, Th } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { type Selection, useSelection } from "@/components/ui/use-selection";
import { POSTING_KINDS } from "@/lib/fates/series-fate";
import type { Item } from "@/lib/services/activity/items";
import type { SeriesListItem } from "@/lib/services/series/list-series";
import { formatCount } from "@/lib/text/count";

const SUBSYSTEMS_SHOWN = 3;
const WIDE_ONLY = "max-lg:hidden";

function TitleCell({ series }: { series: SeriesListItem }): ReactNode {
  const { id, title, authorName, authorAddress, subsystems, clusterIds, deskCheck } = series;
  return (
    <Td className="w-full">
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
    </Td>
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
  const numeric = { sorting, numeric: true, className: WIDE_ONLY };
  const head = (
    <>
      {canDecide && (
        <Th>
          <input {...selection.allBox} />
        </Th>
      )}
      <SortHeader column="title" firstOrder="asc" sorting={sorting}>
        Series
      </SortHeader>
      <Th>State</Th>
      <SortHeader column="version" {...numeric}>
        Version
      </SortHeader>
      <SortHeader column="patches" {...numeric}>
        Patches reviewed
      </SortHeader>
      <SortHeader column="lines" {...numeric}>
        Lines
      </SortHeader>
      <SortHeader column="replies" {...numeric}>
        Replies
      </SortHeader>
      <SortHeader column="posted" {...numeric}>
        First posted
      </SortHeader>
      <SortHeader column="activity" {...numeric} className="max-sm:hidden">
        Last activity
      </SortHeader>
    </>
  );
  return (
    <>
      <Table label="Series" head={head}>
        {items.map((series) => (
          <tr key={series.id} className="focus-within:bg-raised/60 hover:bg-raised/60">
            {canDecide && (
              <Td>
                <input {...selection.boxOf(series)} aria-label={`Select ${series.title}`} />
              </Td>
            )}
            <TitleCell series={series} />
            <Td>
              <StandingBadge {...series} />
            </Td>
            <Td numeric className={WIDE_ONLY}>
              v{series.version}
            </Td>
            <Td numeric className={WIDE_ONLY}>
              {series.reviewedPatchCount} of {series.patchCount}
            </Td>
            <Td numeric className={WIDE_ONLY}>
              {formatCount(series.lines)}
            </Td>
            <Td numeric className={WIDE_ONLY}>
              {formatCount(series.replyCount)}
            </Td>
            <Td numeric className={`${WIDE_ONLY} text-muted`}>
              <Time at={series.firstPostedAt} />
            </Td>
            <Td numeric className="text-muted max-sm:hidden">
              <Time at={series.lastActivityAt} />
            </Td>
          </tr>
        ))}
      </Table>
      {canDecide && <SelectionBar {...selection} />}
    </>
  );
}
