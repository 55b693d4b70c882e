"use client";

import { type ComponentProps, useState } from "react";
import { useShortcuts } from "./shortcuts";
import { focusedRowId, useRowCursor } from "./use-row-cursor";

export type Selection<Row> = {
  selected: Row[];
  /** What a command acts on: the selected rows or, with none, the row with the cursor. */
  targets: () => Row[];
  clear: () => void;
  /** For the checkbox of a row. */
  boxOf: (row: Row) => ComponentProps<"input">;
  allBox: ComponentProps<"input">;
};

/** A cursor and ticks for a list. `idOf` gives what the row's link has in `data-row-link`. */
export function useSelection<Row>(rows: Row[], idOf: (row: Row) => number, canSelect = true): Selection<Row> {
  const [ticked, setTicked] = useState<number[]>([]);
  // Rows that a filter has since hidden are not acted on.
  const selected = rows.filter((row) => ticked.includes(idOf(row)));
  const toggle = (id = 0): void =>
    setTicked((ids) => (ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]));
  useRowCursor();
  useShortcuts(canSelect ? [{ keys: "x", label: "Select the row", run: () => toggle(focusedRowId()) }] : []);
  return {
    selected,
    targets: () => (selected.length > 0 ? selected : rows.filter((row) => idOf(row) === focusedRowId())),
    clear: () => setTicked([]),
    boxOf: (row) => ({ type: "checkbox", checked: selected.includes(row), onChange: () => toggle(idOf(row)) }),
    allBox: {
      type: "checkbox",
      "aria-label": "Select all",
      checked: selected.length === rows.length,
      onChange: ({ target }) => setTicked(target.checked ? rows.map(idOf) : []),
    },
  };
}
