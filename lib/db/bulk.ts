import { storable, storableJson } from "@/lib/text/decode";
import { Prisma, type Queryable } from "./client";

// Many rows in one statement: several times faster than createMany, and Prisma has no way to update many rows with
// different values. Table and column names come from code, never from input.

type Row = Record<string, unknown>;

type LargeType = "bytea" | "text" | "json";

/** These hold an import's megabytes. They are sent as bytes, since escaping and unescaping them would be most of the work. */
const LARGE_COLUMNS: Partial<Record<Prisma.ModelName, Record<string, LargeType>>> = {
  Log: { bytes: "bytea" },
  Report: { text: "text", crash: "json" },
  Message: { raw: "bytea", body: "text" },
  Patch: { diff: "text" },
};

const quoted = (name: string): Prisma.Sql => Prisma.raw(`"${name}"`);

function bytesOf(value: unknown, type: LargeType): Uint8Array | null {
  if (value === null || value instanceof Uint8Array) return value;
  return Buffer.from(type === "json" ? storableJson(value) : storable(value as string));
}

/** All of a column's values as one parameter, from which each row cuts its own. Text and JSON may be given as UTF-8. */
function cutFrom(values: unknown[], type: LargeType): Prisma.Sql {
  const pieces = values.map((value) => bytesOf(value, type));
  const sizes = pieces.map((piece) => piece?.length ?? -1);
  const starts = [1];
  for (const size of sizes) starts.push((starts.at(-1) as number) + Math.max(size, 0));
  const piece = Prisma.sql`substring(${Buffer.concat(pieces.flatMap((one) => one ?? []))}::bytea
    FROM (${starts}::int[])[ordinality] FOR NULLIF((${sizes}::int[])[ordinality], -1))`;
  return type === "bytea" ? piece : Prisma.sql`convert_from(${piece}, 'UTF8')::${Prisma.raw(type)}`;
}

/** These rows as a table. Every row must have the same keys, with null for a missing value. */
export function rowsOf(table: Prisma.ModelName, rows: Row[]): Prisma.Sql {
  const names = Object.keys(rows[0] ?? {});
  const large = Object.entries(LARGE_COLUMNS[table] ?? {}).filter(([name]) => names.includes(name));
  const leftOut = Object.fromEntries(large.map(([name]) => [name, undefined]));
  const json = storableJson(large.length > 0 ? rows.map((row) => ({ ...row, ...leftOut })) : rows);
  const records = Prisma.sql`json_populate_recordset(NULL::${quoted(table)}, ${json}::json)`;
  if (large.length === 0) return records;
  const columns = names.map((name) => {
    const [type, values] = [LARGE_COLUMNS[table]?.[name], rows.map((row) => row[name])];
    return type ? Prisma.sql`${cutFrom(values, type)} AS ${quoted(name)}` : quoted(name);
  });
  return Prisma.sql`(SELECT ${Prisma.join(columns)} FROM ${records} WITH ORDINALITY)`;
}

/** Returns how many rows were written. */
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
  return db.$executeRaw`INSERT INTO ${quoted(table)} (${list}) SELECT ${list} FROM ${rowsOf(table, rows)} AS given ${conflict}`;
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
