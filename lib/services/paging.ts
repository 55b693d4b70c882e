import { z } from "zod";

export const MAX_PER_PAGE = 200;

/** Spread into a query's schema. */
export const pagingFields = {
  page: z.coerce.number().int().min(1).max(1_000_000).default(1),
  perPage: z.coerce.number().int().min(1).max(MAX_PER_PAGE).default(50),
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
