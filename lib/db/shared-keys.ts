import { hash } from "node:crypto";
import { insertRows } from "./bulk";
import { Prisma, type Queryable } from "./client";

// Rows that share a key can affect each other, so they are always derived together.

const OWNER_COLUMNS = { ThreadKey: "messageId", JoinKey: "postingId" } as const;

type KeyTable = keyof typeof OWNER_COLUMNS;

/** Short keys keep the index small. A collision only makes a few unrelated rows be derived together. */
function shorten(key: string): string {
  return hash("sha1", key, "base64").slice(0, 12);
}

export async function addKeys(db: Queryable, table: KeyTable, owners: { id: number; keys: string[] }[]): Promise<void> {
  const rows = owners.flatMap(({ id, keys }) => keys.map((key) => ({ key: shorten(key), [OWNER_COLUMNS[table]]: id })));
  await insertRows(db, table, rows, "skip");
}

/** The mail that is, answers or names one of these Message-IDs or tickets, and now and then an unrelated one. */
export function mailWithKeys(keys: string[]): Prisma.Sql {
  return Prisma.sql`ARRAY(SELECT "messageId" FROM "ThreadKey" WHERE key = ANY(${keys.map(shorten)}::text[]))`;
}

export async function holdersOfKeys(db: Queryable, keys: string[]): Promise<number[]> {
  const [row] = await db.$queryRaw<{ ids: number[] }[]>`SELECT ${mailWithKeys([...new Set(keys)])} AS ids`;
  return [...new Set(row?.ids)];
}

/** Those of these Message-IDs that stored mail has or names. */
export async function keysInUse(db: Queryable, keys: string[]): Promise<Set<string>> {
  const rows = await db.$queryRaw<{ key: string }[]>`
    SELECT given.key FROM unnest(${keys}::text[], ${keys.map(shorten)}::text[]) AS given(key, short)
    WHERE EXISTS (SELECT FROM "ThreadKey" WHERE key = short OFFSET 0)`;
  return new Set(rows.map(({ key }) => key));
}

/** The given rows, and all that they reach through shared keys or through `alsoLinked`, however many steps away. */
export async function linkedIds(
  db: Queryable,
  table: KeyTable,
  ids: number[],
  alsoLinked: (ids: number[]) => Promise<number[]> = async () => [],
): Promise<number[]> {
  const [keys, owner] = [Prisma.raw(`"${table}"`), Prisma.raw(`"${OWNER_COLUMNS[table]}"`)];
  const found = new Set(ids);
  for (let frontier = ids; frontier.length > 0; ) {
    const rows = await db.$queryRaw<{ id: number }[]>`
      SELECT DISTINCT ${owner} AS id FROM ${keys}
      WHERE key = ANY(ARRAY(SELECT DISTINCT key FROM ${keys} WHERE ${owner} = ANY(${frontier}::int[])))`;
    const reached = new Set([...rows.map(({ id }) => id), ...(await alsoLinked(frontier))]);
    frontier = [...reached].filter((id) => !found.has(id));
    for (const id of frontier) found.add(id);
  }
  return [...found];
}
