import { storableJson } from "@/lib/text/decode";
import { Prisma, type Queryable } from "./client";

// Many rows in one statement and one parameter: several times faster than createMany, and Prisma has no
// way to update many rows with different values. Table and column names come from code, never from input.

type Row = Record<string, unknown>;

const quoted = (name: string): Prisma.Sql => Prisma.raw(`"${name}"`);

export function rowsOf(table: Prisma.ModelName, rows: Row[]): Prisma.Sql {
  return Prisma.sql`json_populate_recordset(NULL::${quoted(table)}, ${storableJson(rows)}::json)`;
}

/** Every row must have the same keys, with null for a missing value. Returns how many rows were written. */
export async function insertRows(
  db: Queryable,
  table: Prisma.ModelName,
  rows: Row[],
  onConflict: "fail" | "skip" | "replace" = "fail",
): Promise<number> {
  if (!rows[0]) return 0;
  const columns = Object.keys(rows[0]).map(quoted);
  const list = Prisma.join(columns);
  const conflict = {
    fail: Prisma.empty,
    skip: Prisma.sql`ON CONFLICT DO NOTHING`,
    replace: Prisma.sql`ON CONFLICT (id) DO UPDATE SET ${Prisma.join(columns.map((c) => Prisma.sql`${c} = EXCLUDED.${c}`))}`,
  }[onConflict];
  return db.$executeRaw`INSERT INTO ${quoted(table)} (${list}) SELECT ${list} FROM ${rowsOf(table, rows)} ${conflict}`;
}

/** Sets each row's other keys on the stored row with its id. Returns how many rows really changed. */
export async function updateRows(
  db: Queryable,
  table: Prisma.ModelName,
  rows: (Row & { id: number })[],
): Promise<number> {
  if (!rows[0]) return 0;
  const columns = Object.keys(rows[0])
    .filter((key) => key !== "id")
    .map(quoted);
  const of = (alias: string): Prisma.Sql =>
    Prisma.join(columns.map((c) => Prisma.sql`${Prisma.raw(alias)}.${c}::text`));
  return db.$executeRaw`
    UPDATE ${quoted(table)} AS stored SET ${Prisma.join(columns.map((c) => Prisma.sql`${c} = given.${c}`))}
    FROM ${rowsOf(table, rows)} AS given
    WHERE stored.id = given.id AND stored.id = ANY(${rows.map((row) => row.id)}::int[])
      AND ROW(${of("stored")}) IS DISTINCT FROM ROW(${of("given")})`;
}

/** Takes ids ahead of an insert, so that rows can point at each other before they exist. */
export async function reserveIds(db: Queryable, table: Prisma.ModelName, count: number): Promise<number[]> {
  if (count === 0) return [];
  const rows = await db.$queryRaw<{ id: number }[]>`
    SELECT nextval(pg_get_serial_sequence(${`"${table}"`}, 'id'))::int AS id FROM generate_series(1, ${count}::int)`;
  return rows.map((row) => row.id);
}
