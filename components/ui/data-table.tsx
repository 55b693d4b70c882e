import { clsx } from "clsx";
import type { ReactNode } from "react";
import { SortHeader, type Sorting } from "./sort-header";
import { Table, Td, Th } from "./table";

type Look<Sort> = {
  heading: ReactNode;
  /** The heading is for screen readers only. */
  unseen?: boolean;
  numeric?: boolean;
  sortAs?: Sort;
  firstOrder?: Sorting["order"];
  /** For the heading and the cells alike. */
  className?: string;
  headClass?: string;
  cellClass?: string;
};

type Cell<Row> = (row: Row) => ReactNode;

export type Column<Row, Sort extends string = string> = Look<Sort> & { cell: Cell<Row> };

export type Columns<Row, Sort extends string = string> = (Column<Row, Sort> | false)[];

/** A text for `look` is a plain heading. */
export function column<Row, Sort extends string>(look: string | Look<Sort>, cell: Cell<Row>): Column<Row, Sort> {
  return typeof look === "string" ? { heading: look, cell } : { ...look, cell };
}

export function numeric<Row, Sort extends string>(look: string | Look<Sort>, cell: Cell<Row>): Column<Row, Sort> {
  return { ...column(look, cell), numeric: true };
}

type Props<Row> = {
  label: string;
  rows: Row[];
  rowKey: keyof Row;
  rowClass?: string;
  columns: Columns<Row>;
  /** The order that the rows are in. Without it, headings do not sort. */
  sorting?: Sorting;
};

/** A table whose rows all have the same columns. */
export function DataTable<Row>({ label, rows, rowKey, rowClass, columns, sorting }: Props<Row>): ReactNode {
  const shown = columns.filter((one) => one !== false);
  const head = shown.map(({ heading, unseen, numeric, sortAs, firstOrder, className, headClass }, index) => {
    const children = unseen ? <span className="sr-only">{heading}</span> : heading;
    const props = { numeric, className: clsx(headClass, className), children };
    if (!sorting || !sortAs) return <Th key={index} {...props} />;
    return <SortHeader key={index} column={sortAs} sorting={sorting} firstOrder={firstOrder} {...props} />;
  });
  return (
    <Table label={label} head={head}>
      {rows.map((row) => (
        <tr key={String(row[rowKey])} className={rowClass}>
          {shown.map(({ numeric, className, cellClass, cell }, index) => (
            <Td key={index} numeric={numeric} className={clsx(cellClass, className)}>
              {cell(row)}
            </Td>
          ))}
        </tr>
      ))}
    </Table>
  );
}
