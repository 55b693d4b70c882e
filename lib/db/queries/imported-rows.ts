import { Prisma, type Queryable } from "../client";

/** The tables whose rows record the imports that brought them. */
const IMPORTED_TABLES = ["Report", "Message", "Bug", "Evidence", "Reproducer"] as const;

export type ImportedTable = (typeof IMPORTED_TABLES)[number];

const quoted = (table: ImportedTable): Prisma.Sql => Prisma.raw(`"${table}"`);

/** Records that an import has brought rows that were here already. */
export async function addImport(db: Queryable, table: ImportedTable, ids: number[], importId: number): Promise<void> {
  if (ids.length === 0) return;
  await db.$executeRaw`
    UPDATE ${quoted(table)} SET "importIds" = "importIds" || ${importId}::int
    WHERE id = ANY(${ids}::int[]) AND ${importId}::int <> ALL("importIds")`;
}

/** The rows that this import brought, and no other. */
export async function broughtOnlyBy(db: Queryable, table: ImportedTable, importId: number): Promise<number[]> {
  const rows = await db.$queryRaw<{ id: number }[]>`
    SELECT id FROM ${quoted(table)} WHERE "importIds" = ARRAY[${importId}::int] ORDER BY id`;
  return rows.map(({ id }) => id);
}

/** Rows that no other import has brought keep this one, since they stay only for the work that was done on them. */
export async function forgetImport(db: Queryable, importId: number): Promise<void> {
  for (const table of IMPORTED_TABLES) {
    await db.$executeRaw`
      UPDATE ${quoted(table)} SET "importIds" = array_remove("importIds", ${importId}::int)
      WHERE ${importId}::int = ANY("importIds") AND cardinality("importIds") > 1`;
  }
}
