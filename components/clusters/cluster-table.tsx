"use client";

import type { ReactNode } from "react";
import { SortHeader, type Sorting } from "@/components/ui/sort-header";
import { Table, Td, Th } from "@/components/ui/table";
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

export function ClusterTable({ rows, sorting, abilities, oneStatus }: Props): ReactNode {
  const columns = COLUMNS.filter(({ sortAs }) => !oneStatus || sortAs !== "status");
  const canSelect = abilities.decide || abilities.snooze !== undefined;
  const selection = useSelection(rows, ({ id }) => id, canSelect);
  const head = (
    <>
      {canSelect && (
        <Th className="pr-0">
          <input {...selection.allBox} />
        </Th>
      )}
      {columns.map(({ label, sortAs, firstOrder, look }) =>
        sorting ? (
          <SortHeader key={label} column={sortAs} sorting={sorting} firstOrder={firstOrder} {...look}>
            {label}
          </SortHeader>
        ) : (
          <Th key={label} {...look}>
            {label}
          </Th>
        ),
      )}
    </>
  );

  return (
    <>
      <Table label="Clusters" head={head}>
        {rows.map((row) => (
          <tr
            key={row.id}
            className="focus-within:bg-raised focus-within:shadow-[inset_3px_0_var(--color-accent)] hover:bg-raised/60 has-checked:bg-accent-soft/50"
          >
            {canSelect && (
              <Td className="pr-0">
                <input {...selection.boxOf(row)} aria-label={`Select #${row.id}`} />
              </Td>
            )}
            {columns.map(({ label, look, cell }) => (
              <Td key={label} {...look}>
                {cell(row)}
              </Td>
            ))}
          </tr>
        ))}
      </Table>
      {canSelect && <BulkActions {...selection} abilities={abilities} />}
    </>
  );
}
