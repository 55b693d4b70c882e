import { z } from "zod";

export const MAX_PER_PAGE = 200;

const PER_PAGE = 50;

const pageField = z.coerce.number().int().min(1).max(1_000_000);
const perPageField = z.coerce.number().int().min(1).max(MAX_PER_PAGE);

/** Spread into a query's schema. */
export const pagingFields = { page: pageField.default(1), perPage: perPageField.default(PER_PAGE) };

/** For a route that was released without pages, and so answers as it did unless one of these is given. */
export const optionalPagingFields = {
  page: pageField.optional().describe("Without this and perPage, the reply is not paged."),
  perPage: perPageField.optional().describe(`${PER_PAGE} when only page is given.`),
};

export type Paging = { page: number; perPage: number };

/** The shape of every list. */
export type Page<Item> = Paging & { items: Item[]; total: number };

export function sliceOf({ page, perPage }: Paging): { skip: number; take: number } {
  return { skip: (page - 1) * perPage, take: perPage };
}

export function pageOf<Item>(items: Item[], total: number, { page, perPage }: Paging): Page<Item> {
  return { items, total, page, perPage };
}

/** For lists short enough to load whole. */
export function pageFrom<Item>(all: Item[], paging: Paging): Page<Item> {
  const { skip, take } = sliceOf(paging);
  return pageOf(all.slice(skip, skip + take), all.length, paging);
}

export function askedPaging({ page, perPage }: Partial<Paging>): Paging | null {
  return page || perPage ? { page: page ?? 1, perPage: perPage ?? PER_PAGE } : null;
}

/** A reply's `items`, as a page when one is asked for. */
export function itemsPaged<Item>(items: Item[], asked: Partial<Paging>): { items: Item[] } | Page<Item> {
  const paging = askedPaging(asked);
  return paging ? pageFrom(items, paging) : { items };
}

type ListName<Reply> = { [Name in keyof Reply]: Reply[Name] extends unknown[] ? Name : never }[keyof Reply];

/** When a page is asked for, cuts each named list of a reply to it, and adds their whole lengths as `totals`. */
export function listsPaged<Reply extends object, Name extends ListName<Reply>>(
  reply: Reply,
  names: readonly Name[],
  asked: Partial<Paging>,
): Reply & Partial<Paging & { totals: Record<Name, number> }> {
  const paging = askedPaging(asked);
  if (!paging) return reply;
  const pages = names.map((name) => [name, pageFrom(reply[name] as unknown[], paging)] as const);
  return {
    ...reply,
    ...Object.fromEntries(pages.map(([name, { items }]) => [name, items])),
    ...paging,
    totals: Object.fromEntries(pages.map(([name, { total }]) => [name, total])) as Record<Name, number>,
  };
}
