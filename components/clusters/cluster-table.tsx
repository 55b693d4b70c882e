"use client";

import { useTable } from "@tanstack/react-table";
import type { ReactNode } from "react";
import { useShortcuts } from "@/components/ui/shortcuts";
import { SortHeader, type Sorting } from "@/components/ui/sort-header";
import { Table, Td, Th } from "@/components/ui/table";
import { focusedRowId, useRowCursor } from "@/components/ui/use-row-cursor";
import type { ClusterRow } from "@/lib/services/clusters/list-clusters";
import { type Abilities, BulkActions } from "./bulk-actions";
import { allColumns, columnsButStatus, features } from "./cluster-columns";

type Props = {
  rows: ClusterRow[];
  /** The order that the database returned them in. Without it, headings do not sort. */
  sorting?: Sorting;
  abilities: Abilities;
  /** The list holds one status only, so its column would say nothing. */
  oneStatus?: boolean;
};

export function ClusterTable({ rows, sorting, abilities, oneStatus }: Props): ReactNode {
  const columns = oneStatus ? columnsButStatus : allColumns;
  const table = useTable({ features, columns, data: rows, getRowId: (row) => String(row.id) });
  const canSelect = abilities.decide || abilities.snooze;
  const rowsById = table.getRowModel().rowsById;
  const selected = table.getSelectedRowModel().rows.map((row) => row.original);
  useRowCursor();
  useShortcuts(
    canSelect
      ? [{ keys: "x", label: "Select the row", run: () => rowsById[focusedRowId() ?? ""]?.toggleSelected() }]
      : [],
  );

  const head = (
    <>
      {canSelect && (
        <Th className="pr-0">
          <input
            type="checkbox"
            aria-label="Select all"
            checked={table.getIsAllRowsSelected()}
            onChange={table.getToggleAllRowsSelectedHandler()}
          />
        </Th>
      )}
      {table.getFlatHeaders().map((header) => {
        const { sortAs, firstOrder, ...look } = header.column.columnDef.meta ?? {};
        const label = <table.FlexRender key={header.id} header={header} />;
        return sorting && sortAs ? (
          <SortHeader key={header.id} column={sortAs} sorting={sorting} firstOrder={firstOrder} {...look}>
            {label}
          </SortHeader>
        ) : (
          <Th key={header.id} {...look}>
            {label}
          </Th>
        );
      })}
    </>
  );

  return (
    <>
      <Table label="Clusters" head={head}>
        {table.getRowModel().rows.map((row) => (
          <tr
            key={row.id}
            className="focus-within:bg-raised focus-within:shadow-[inset_3px_0_var(--color-accent)] hover:bg-raised/60 has-checked:bg-accent-soft/50"
          >
            {canSelect && (
              <Td className="pr-0">
                <input
                  type="checkbox"
                  aria-label={`Select #${row.id}`}
                  checked={row.getIsSelected()}
                  onChange={row.getToggleSelectedHandler()}
                />
              </Td>
            )}
            {row.getAllCells().map((cell) => (
              <Td
                key={cell.id}
                numeric={cell.column.columnDef.meta?.numeric}
                className={cell.column.columnDef.meta?.className}
              >
                <table.FlexRender cell={cell} />
              </Td>
            ))}
          </tr>
        ))}
      </Table>
      {canSelect && (
        <BulkActions
          rows={rows}
          selected={selected}
          abilities={abilities}
          onDone={() => table.resetRowSelection(true)}
        />
      )}
    </>
  );
}
