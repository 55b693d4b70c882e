"use client";

import type { ReactNode } from "react";
import { type Columns, column, DataTable } from "@/components/ui/data-table";
import type { Sorting } from "@/components/ui/sort-header";
import { useSelection } from "@/components/ui/use-selection";
import type { ClusterRow } from "@/lib/services/clusters/list-clusters";
import { type Abilities, BulkActions } from "./bulk-actions";
import { COLUMNS } from "./cluster-columns";

type Props = {
  rows: ClusterRow[];
  /** The order that the database returned them in. Without it, headings do not sort. */
  sorting?: Sorting;
  abilities: Abilities;
  /** The list holds one status only, so its column would say nothing. */
  oneStatus?: boolean;
};

const ROW =
  "focus-within:bg-raised focus-within:shadow-[inset_3px_0_var(--color-accent)] hover:bg-raised/60 has-checked:bg-accent-soft/50";

export function ClusterTable({ rows, sorting, abilities, oneStatus }: Props): ReactNode {
  const canSelect = abilities.decide || abilities.snooze !== undefined;
  const selection = useSelection(rows, ({ id }) => id, canSelect);
  const columns: Columns<ClusterRow> = [
    canSelect &&
      column({ heading: <input {...selection.allBox} />, className: "pr-0" }, (row) => (
        <input {...selection.boxOf(row)} aria-label={`Select #${row.id}`} />
      )),
    ...COLUMNS.filter(({ sortAs }) => !oneStatus || sortAs !== "status"),
  ];

  return (
    <>
      <DataTable label="Clusters" rows={rows} rowKey="id" rowClass={ROW} columns={columns} sorting={sorting} />
      {canSelect && <BulkActions {...selection} abilities={abilities} />}
    </>
  );
}
