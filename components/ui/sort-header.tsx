"use client";

import { ArrowDown, ArrowUp } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Link } from "./link";
import { Th } from "./table";
import { useQueryHref } from "./use-query";

export type Sorting = { sort: string; order: "asc" | "desc" };

type Props = ComponentProps<typeof Th> & { column: string; sorting: Sorting; firstOrder?: Sorting["order"] };

/** A column heading that sets `sort` and `order` in the address. */
export function SortHeader({ column, sorting, firstOrder = "desc", children, ...props }: Props): ReactNode {
  const hrefWith = useQueryHref();
  const isSorted = sorting.sort === column;
  const isAscending = sorting.order === "asc";
  const order = isSorted ? (isAscending ? "desc" : "asc") : firstOrder;
  const Arrow = isAscending ? ArrowUp : ArrowDown;
  return (
    <Th aria-sort={isSorted ? (isAscending ? "ascending" : "descending") : undefined} {...props}>
      <Link href={hrefWith({ sort: column, order })} className="inline-flex items-center gap-1 hover:text-ink">
        <span className={isSorted ? "text-ink" : undefined}>{children}</span>
        {isSorted && <Arrow className="size-3 text-ink" />}
      </Link>
    </Th>
  );
}
