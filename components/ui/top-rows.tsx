import type { ReactNode } from "react";
import { z } from "zod";
import { hrefWithQuery, type RowsQuery } from "@/components/charts/rows-href";
import { flagField } from "@/lib/services/fields";
import { formatCount } from "@/lib/text/count";
import { ButtonLink } from "./button";

const TOP_ROWS = 12;

export const allRowsSchema = z.object({ allRows: flagField.default(false) });

type Props<Row> = {
  rows: Row[];
  allRows: boolean;
  /** The page's own address, which the button keeps. */
  path: string;
  query: RowsQuery;
  children: (shown: Row[]) => ReactNode;
};

/** The head of a long table. The rest is sent only when the address asks for it. */
export function TopRows<Row>({ rows, allRows, path, query, children }: Props<Row>): ReactNode {
  return (
    <>
      {children(allRows ? rows : rows.slice(0, TOP_ROWS))}
      {rows.length > TOP_ROWS && (
        <div className="border-t px-3 py-2 print:hidden">
          <ButtonLink small scroll={false} href={hrefWithQuery(path, { ...query, allRows: allRows ? null : true })}>
            {allRows ? `Show the first ${TOP_ROWS}` : `Show all ${formatCount(rows.length)}`}
          </ButtonLink>
        </div>
      )}
    </>
  );
}
