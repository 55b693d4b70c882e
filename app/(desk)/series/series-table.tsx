"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { DeskVerdictBadge } from "@/components/desk-verdict-badge";
import { PrivateBadge } from "@/components/privacy/private-badge";
import { SeriesStateBadge, SeriesSubsystemBadge } from "@/components/series-badges";
import { Badge, InventedBadge } from "@/components/ui/badge";
import { SortHeader, type Sorting } from "@/components/ui/sort-header";
import { Table, Td, Th } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { useRowCursor } from "@/components/ui/use-row-cursor";
import type { SeriesListItem } from "@/lib/services/series/list-series";
import { formatCount } from "@/lib/text/count";

const SUBSYSTEMS_SHOWN = 3;
const WIDE_ONLY = "max-lg:hidden";

function TitleCell({ series }: { series: SeriesListItem }): ReactNode {
  const { id, title, authorName, authorAddress, subsystems, clusterIds, deskCheck } = series;
  return (
    <Td className="w-full">
      <Link
        prefetch={false}
        data-row-link={id}
        href={`/series/${id}`}
        className="wrap-anywhere font-medium hover:underline"
      >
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
        {clusterIds.length > 0 && <Badge tone="accent">Candidate fix</Badge>}
        {series.aiDisclosed && <Badge>AI disclosed</Badge>}
        {!series.complete && <Badge tone="warn">Incomplete</Badge>}
        {deskCheck && deskCheck !== "pass" && <DeskVerdictBadge named verdict={deskCheck} />}
        {series.isSample && <InventedBadge />}
        <PrivateBadge of={series} />
      </div>
    </Td>
  );
}

export function SeriesTable({ items, sorting }: { items: SeriesListItem[]; sorting: Sorting }): ReactNode {
  useRowCursor();
  const numeric = { sorting, numeric: true, className: WIDE_ONLY };
  const head = (
    <>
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
        Last mail
      </SortHeader>
    </>
  );
  return (
    <Table label="Series" head={head}>
      {items.map((series) => (
        <tr key={series.id} className="focus-within:bg-raised/60 hover:bg-raised/60">
          <TitleCell series={series} />
          <Td>
            <SeriesStateBadge state={series.state} />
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
  );
}
