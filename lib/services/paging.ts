import { z } from "zod";
import { Prisma, type Queryable } from "@/lib/db/client";
import { read, readCount } from "@/lib/db/read";

export const MAX_PER_PAGE = 200;

const PER_PAGE = 50;

const pageField = z.coerce.number().int().min(1).max(1_000_000);
const perPageField = z.coerce.number().int().min(1).max(MAX_PER_PAGE);

/** Spread into a query's schema. */
export const pagingFields = { page: pageField.default(1), perPage: perPageField.default(PER_PAGE) };

export type Paging = { page: number; perPage: number };

/** The shape of every list. */
export type Page<Item> = Paging & { items: Item[]; total: number };

export function sliceOf({ page, perPage }: Paging): { skip: number; take: number } {
  return { skip: (page - 1) * perPage, take: perPage };
}

export function pageOf<Item>(items: Item[], total: number, { page, perPage }: Paging): Page<Item> {
  return { items, total, page, perPage };
}

/** One page of a SELECT's rows, in an order that leaves no ties. */
export async function readPage<Row>(
  db: Queryable,
  rows: Prisma.Sql,
  order: string,
  paging: Paging,
): Promise<Page<Row>> {
  const { skip, take } = sliceOf(paging);
  const [items, total] = await Promise.all([
    read<Row>(db)`${rows} ORDER BY ${Prisma.raw(order)} LIMIT ${take} OFFSET ${skip}`,
    readCount(db, rows),
  ]);
  return pageOf(items, total, paging);
}

/** For lists short enough to load whole. */
export function pageFrom<Item>(all: Item[], paging: Paging): Page<Item> {
  const { skip, take } = sliceOf(paging);
  return pageOf(all.slice(skip, skip + take), all.length, paging);
}

type ListName<Reply> = { [Name in keyof Reply]: Reply[Name] extends unknown[] ? Name : never }[keyof Reply];

/** Cuts each named list of a reply to the page, and adds their whole lengths as `totals`. */
export function listsPaged<Reply extends object, Name extends ListName<Reply>>(
  reply: Reply,
  names: readonly Name[],
  paging: Paging,
): Reply & Paging & { totals: Record<Name, number> } {
  const pages = names.map((name) => [name, pageFrom(reply[name] as unknown[], paging)] as const);
  return {
    ...reply,
    ...Object.fromEntries(pages.map(([name, { items }]) => [name, items])),
    ...paging,
    totals: Object.fromEntries(pages.map(([name, { total }]) => [name, total])) as Record<Name, number>,
  };
}
