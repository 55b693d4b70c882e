import { hash } from "node:crypto";
import type { Queryable } from "@/lib/db/client";

/** How something comes in. */
export type Arrival = {
  /** The ImportRun that can take it out again, or 0. */
  importId: number;
  /** Set when it is private from its first moment. */
  circleId: number | null;
  isSample: boolean;
  /** No person chose this very item, so one that an admin has deleted stays out. */
  isAutomatic: boolean;
};

export const BY_HAND: Arrival = { importId: 0, circleId: null, isSample: false, isAutomatic: false };

/** What is kept of a deleted log, mail or outside bug. */
export function deletionMark(kind: "log" | "mail" | "bug", name: string): string {
  return hash("sha256", `${kind} ${name}`);
}

/** Leaves out what an admin has deleted, unless a person is importing it again. */
export async function withoutDeleted<Item>(
  db: Queryable,
  arrival: Arrival,
  items: Item[],
  marksOf: (item: Item) => string[],
): Promise<Item[]> {
  if (!arrival.isAutomatic || !(await db.deletedItem.findFirst())) return items;
  const rows = await db.deletedItem.findMany({ where: { hash: { in: items.flatMap(marksOf) } } });
  const deleted = new Set(rows.map((row) => row.hash));
  return items.filter((item) => !marksOf(item).some((mark) => deleted.has(mark)));
}
